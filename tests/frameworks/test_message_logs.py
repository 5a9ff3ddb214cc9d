"""The conventions up to 1.36, where every model call repeats each message as a log record. Tools have no spans."""

from support.dialects import chat

ASKED = ("user", {"content": "How many pallets are in York?"})
REQUEST = {"tool_calls": [{"id": "c1", "type": "function", "function": {"name": "get_stock", "arguments": "{}"}}]}
FAILED_CALL = [ASKED, ("assistant", REQUEST), ("tool", {"id": "c1", "content": '{"error": "unavailable"}'})]


def model_call(story, prompt, reply):
    finish = "tool_calls" if "tool_calls" in reply else "stop"
    with story.within("chat", chat(finish, 100)):
        for role, body in prompt:
            story.log(f"gen_ai.{role}.message", body=body)
        story.log("gen_ai.choice", body={"finish_reason": finish, "message": {"role": "assistant"} | reply})


def test_a_result_takes_its_name_from_the_request_in_the_prompt(story):
    model_call(story, FAILED_CALL, {"content": "York is well stocked."})
    assert [(call.tool, call.outcome) for call in story.judge().tool_calls] == [("get_stock", "error")]


def test_an_earlier_turn_is_not_judged_again(story):
    history = [*FAILED_CALL, ("assistant", {"content": "I cannot tell."}), ("user", {"content": "Thanks."})]
    model_call(story, history, {"content": "You are welcome."})
    judged = story.judge()
    assert (judged.outcomes, judged.verdict, judged.session.question) == ([], "healthy", "Thanks.")


def test_a_message_in_the_middle_of_a_run_hides_no_result(story):
    with story.within("ask"):
        model_call(story, [ASKED], REQUEST)
        model_call(story, [*FAILED_CALL, ("user", {"content": "Be brief."})], {"content": "Plenty."})
    assert story.judge().outcomes == ["error"]


def test_a_blank_reply_is_no_answer_when_content_is_on(story):
    with story.within("ask"):
        model_call(story, [ASKED], REQUEST)
        model_call(story, FAILED_CALL, {})
    assert story.judge().session.stop_reason == "no_answer"
