"""One conversation as frameworks without a recorded dump would trace it, going by their documented attributes.

The user asks, the model requests `get_stock`, the tool returns `result`, and the model answers. The two model calls
take 100 and 150 input tokens.
"""

import json

from support.story import Call

QUESTION, ANSWER = "How many pallets are in Leeds?", "Leeds has 37 pallets."
TOOL, ARGUMENTS, MODEL = "get_stock", {"site": "Leeds"}, "gpt-4o"


def openai_steps(result):
    """Each model call's prompt, reply, finish reason and input tokens."""
    question = {"role": "user", "content": QUESTION}
    call = {"id": "c1", "type": "function", "function": {"name": TOOL, "arguments": json.dumps(ARGUMENTS)}}
    request = {"role": "assistant", "content": None, "tool_calls": [call]}
    handed = {"role": "tool", "tool_call_id": "c1", "content": json.dumps(result)}
    answer = {"role": "assistant", "content": ANSWER}
    return ([question], request, "tool_calls", 100), ([question, request, handed], answer, "stop", 150)


def gemini_steps(result):
    question = {"role": "user", "parts": [{"text": QUESTION}]}
    request = {"role": "model", "parts": [{"function_call": {"name": TOOL, "args": ARGUMENTS}}]}
    handed = {"role": "user", "parts": [{"function_response": {"name": TOOL, "response": result}}]}
    answer = {"role": "model", "parts": [{"text": ANSWER}]}
    return ([question], request, "STOP", 100), ([question, request, handed], answer, "STOP", 150)


def flattened(prefix, value):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {key: leaf for name, item in items for key, leaf in flattened(f"{prefix}.{name}", item).items()}
    return {prefix: value}


def loop(steps, model_call, tool_call):
    model_call(*steps[0])
    tool_call()
    model_call(*steps[1])


def chat(finish, tokens):
    usage = {"gen_ai.usage.input_tokens": tokens, "gen_ai.usage.output_tokens": 10}
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": MODEL,
        "gen_ai.response.finish_reasons": [finish],
    } | usage


def execute_tool(result=None, call_id="c1"):
    content = {"gen_ai.tool.call.arguments": result and ARGUMENTS, "gen_ai.tool.call.result": result}
    return {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": TOOL, "gen_ai.tool.call.id": call_id} | content


def openinference(kind, given=None, returned=None):
    return {"openinference.span.kind": kind, "input.value": given, "output.value": returned}


def openinference_llm(prompt, reply, _finish, tokens):
    def wrapped(message):
        return {"message": message | {"tool_calls": [{"tool_call": call} for call in message.get("tool_calls", [])]}}

    messages = flattened("llm.input_messages", [*map(wrapped, prompt)]) | flattened(
        "llm.output_messages", [wrapped(reply)]
    )
    usage = {"llm.model_name": MODEL, "llm.token_count.prompt": tokens, "llm.token_count.completion": 10}
    return openinference("LLM") | messages | usage


def langfuse(story, result):
    def observation(kind, given, returned, **more):
        return {
            f"langfuse.observation.{key}": value
            for key, value in {"type": kind, "input": given, "output": returned, **more}.items()
        }

    def generation(prompt, reply, _finish, tokens):
        usage = {"usage_details": {"input": tokens, "output": 10}, "model.name": MODEL}
        story.span("OpenAI-generation", observation("generation", {"messages": prompt}, reply, **usage))

    with story.within("ask", observation("span", {"args": [QUESTION], "kwargs": {}}, ANSWER)):
        tool = observation("tool", {"args": [], "kwargs": ARGUMENTS}, result)
        loop(openai_steps(result), generation, lambda: story.span(TOOL, tool))


def mlflow(story, result):
    def encoded(kind, given, returned, **more):
        facts = {"spanType": kind, "spanInputs": given, "spanOutputs": returned, **more}
        return {f"mlflow.{key}": json.dumps(value) for key, value in facts.items()}

    def completion(prompt, reply, finish, tokens):
        usage = {"chat.tokenUsage": {"input_tokens": tokens, "output_tokens": 10}, "llm.model": MODEL}
        response = {"object": "chat.completion", "choices": [{"finish_reason": finish, "message": reply}]}
        story.span("Completions", encoded("CHAT_MODEL", {"model": MODEL, "messages": prompt}, response, **usage))

    with story.within("ask", encoded("AGENT", {"question": QUESTION}, ANSWER)):
        loop(openai_steps(result), completion, lambda: story.span(TOOL, encoded("TOOL", ARGUMENTS, result)))


def older_openllmetry(story, result):
    def flat(message):
        return message | {
            "tool_calls": [{"id": call["id"], **call["function"]} for call in message.get("tool_calls", [])]
        }

    def completion(prompt, reply, finish, tokens):
        facts = {
            "llm.request.type": "chat",
            "gen_ai.request.model": MODEL,
            "gen_ai.usage.prompt_tokens": tokens,
            "gen_ai.usage.completion_tokens": 10,
        }
        facts |= flattened("gen_ai.prompt", [*map(flat, prompt)])
        story.span("openai.chat", facts | flattened("gen_ai.completion", [flat(reply) | {"finish_reason": finish}]))

    entity = {"name": TOOL, "input": json.dumps({"args": [], "kwargs": ARGUMENTS}), "output": json.dumps(result)}
    tool = {"traceloop.span.kind": "tool"} | flattened("traceloop.entity", entity)
    with story.within("ask.workflow", {"traceloop.span.kind": "workflow", "traceloop.entity.name": "ask"}):
        loop(openai_steps(result), completion, lambda: story.span(f"{TOOL}.tool", tool))


def adk_schema_1(story, result):
    def call_llm(prompt, reply, finish, tokens):
        content = {
            "gcp.vertex.agent.llm_request": {"model": MODEL, "contents": prompt},
            "gcp.vertex.agent.llm_response": {"content": reply, "finish_reason": finish},
        }
        story.span(
            "call_llm",
            chat(finish, tokens) | content | {"gen_ai.operation.name": None, "gen_ai.system": "gcp.vertex.agent"},
        )

    content = {
        "gcp.vertex.agent.tool_call_args": ARGUMENTS,
        "gcp.vertex.agent.tool_response": result,
        "gcp.vertex.agent.llm_request": {},
        "gcp.vertex.agent.llm_response": {},
    }
    with story.within("invocation"), story.within("invoke_agent stock", {"gen_ai.operation.name": "invoke_agent"}):
        tool = execute_tool(call_id="adk-5f1c") | content
        loop(gemini_steps(result), call_llm, lambda: story.span(f"execute_tool {TOOL}", tool))


def adk_with_content_in_logs(story, result):
    def generate(prompt, reply, finish, tokens):
        with story.within("generate_content", chat(finish, tokens) | {"gen_ai.operation.name": "generate_content"}):
            for message in prompt:
                story.log("gen_ai.user.message", body={"content": message})
            story.log("gen_ai.choice", body={"content": reply, "index": 0, "finish_reason": finish})

    with story.within("invoke_agent stock", {"gen_ai.operation.name": "invoke_agent"}):
        loop(
            gemini_steps(result), generate, lambda: story.span(f"execute_tool {TOOL}", execute_tool(call_id="adk-5f1c"))
        )


def message_logs(story, result):
    """The conventions up to 1.36, with the model's client instrumented and the tool not."""

    def completion(prompt, reply, finish, tokens):
        with story.within("chat", chat(finish, tokens)):
            for message in prompt:
                body = {
                    "content": message["content"],
                    "tool_calls": message.get("tool_calls"),
                    "id": message.get("tool_call_id"),
                }
                story.log(
                    f"gen_ai.{message['role']}.message", body={key: value for key, value in body.items() if value}
                )
            story.log(
                "gen_ai.choice",
                body={
                    "index": 0,
                    "finish_reason": finish,
                    "message": {key: value for key, value in reply.items() if value},
                },
            )

    with story.within("ask"):
        loop(openai_steps(result), completion, story.wait)


def semantic_kernel(story, result):
    def completion(prompt, reply, finish, tokens):
        finished = {
            "gen_ai.response.finish_reasons": None,
            "gen_ai.response.finish_reason": f"FinishReason.{finish.upper()}",
        }
        with story.within("chat", chat(finish, tokens) | finished):
            for message in prompt:
                story.log(None, {"event.name": f"gen_ai.{message['role']}.message"}, json.dumps(message))
            story.log(None, {"event.name": "gen_ai.choice"}, json.dumps({"message": reply, "finish_reason": finish}))

    with story.within("AutoFunctionInvocationLoop"):
        loop(openai_steps(result), completion, lambda: story.span(f"execute_tool {TOOL}", execute_tool(result)))


def agent_framework(story, result):
    """Microsoft's. Its agent span repeats the tokens, and every message of the run."""
    story.user(QUESTION)
    [call] = story.ask_for(Call(TOOL, ARGUMENTS, "c1"), tokens=(100, 10))
    story.run(call, result)
    story.answer(ANSWER, tokens=(150, 10))
    story.end(
        {
            "gen_ai.usage.input_tokens": 250,
            "gen_ai.input.messages": story.history[:1],
            "gen_ai.output.messages": story.history[1:],
        }
    )


def ag2(story, result):
    def completion(prompt, reply, finish, tokens):
        story.span("chat", chat(finish, tokens) | {"gen_ai.input.messages": prompt, "gen_ai.output.messages": [reply]})
        story.span(
            "record_usage model_call",
            {"ag2.span.type": "usage", "gen_ai.response.model": MODEL, "gen_ai.usage.input_tokens": tokens},
        )

    with story.within("invoke_agent stock", {"gen_ai.operation.name": "invoke_agent"}):
        loop(openai_steps(result), completion, lambda: story.span(f"execute_tool {TOOL}", execute_tool(result)))


def autogen(story, result):
    """Its own spans, with OpenInference's inside and around them."""

    def completion(prompt, *rest):
        results = {
            "llm.input_messages.2.message.role": "function",
            "llm.input_messages.2.function.0": {
                "name": TOOL,
                "content": json.dumps(result),
                "call_id": "c1",
                "is_error": False,
            },
        }
        story.span(
            "OpenAIChatCompletionClient.create", openinference_llm(prompt[:2], *rest) | (results if prompt[2:] else {})
        )

    def tool():
        with story.within(f"stock.{TOOL}", openinference("TOOL", ARGUMENTS, result) | {"tool.name": TOOL}):
            story.span(f"execute_tool {TOOL}", execute_tool())

    with (
        story.within("invoke_agent stock", {"gen_ai.operation.name": "invoke_agent"}),
        story.within(
            "stock.on_messages_stream", openinference("AGENT"), raises="asyncio.exceptions.CancelledError: ", red=False
        ),
    ):
        loop(openai_steps(result), completion, tool)


def agno(story, result):
    tool = openinference("TOOL", ARGUMENTS, str(result)) | {"tool.name": TOOL}
    with story.within("Stock.run", openinference("AGENT", QUESTION, ANSWER)):
        loop(
            openai_steps(result),
            lambda *step: story.span("OpenAIChat.invoke", openinference_llm(*step)),
            lambda: story.span(TOOL, tool),
        )


def llama_index(story, result):
    def completion(*step):
        story.span("OpenAI._prepare_chat_with_tools", openinference("LLM") | {"llm.model_name": MODEL})
        story.span("OpenAI.achat", openinference_llm(*step))

    output = {
        "blocks": [{"block_type": "text", "text": str(result)}],
        "tool_name": TOOL,
        "raw_input": {"args": [], "kwargs": ARGUMENTS},
        "raw_output": result,
        "is_error": False,
    }
    tool = openinference("TOOL", {"kwargs": ARGUMENTS}, output) | {"tool.name": TOOL}
    with story.within("FunctionAgent.run", openinference("CHAIN")):
        loop(openai_steps(result), completion, lambda: story.span("FunctionTool.acall", tool))


def in_prose(result, request, answer):
    """The steps of an agent that calls tools by writing text."""
    question, asked = {"role": "user", "content": QUESTION}, {"role": "assistant", "content": request}
    observed = {"role": "user", "content": f"Observation: {result}"}
    return ([question], asked, "stop", 100), (
        [question, asked, observed],
        {"role": "assistant", "content": answer},
        "stop",
        150,
    )


def smolagents(story, result):
    steps = in_prose(
        result, f"<code>print({TOOL}(site='Leeds'))</code>", f"Thought: done.\n<code>final_answer('{ANSWER}')</code>"
    )
    tool = openinference("TOOL", {"args": [], "kwargs": ARGUMENTS}, result) | {"tool.name": TOOL}
    agent = openinference("AGENT", {"task": QUESTION}, ANSWER) | {
        "smolagents.max_steps": 20,
        "llm.token_count.prompt": 250,
    }
    with story.within("CodeAgent.run", agent):
        loop(
            steps,
            lambda *step: story.span("LiteLLMModel.generate", openinference_llm(*step)),
            lambda: story.span("SimpleTool", tool),
        )
        story.span(
            "FinalAnswerTool",
            openinference("TOOL", {"args": [ANSWER], "kwargs": {}}, ANSWER) | {"tool.name": "final_answer"},
        )


def crewai(story, result):
    steps = in_prose(
        result,
        f"Action: {TOOL}\nAction Input: {json.dumps(ARGUMENTS)}",
        f"Thought: I now know the final answer\nFinal Answer: {ANSWER}",
    )
    tool = openinference("TOOL", ARGUMENTS, str(result)) | {"tool.name": TOOL}
    with (
        story.within(
            "Crew.kickoff",
            openinference("CHAIN", None, {"raw": ANSWER, "pydantic": None, "json_dict": None, "tasks_output": []}),
        ),
        story.within(
            "Clerk._execute_core",
            openinference("AGENT", None, {"description": QUESTION, "raw": ANSWER, "agent": "Clerk"}),
        ),
    ):
        loop(
            steps,
            lambda *step: story.span("completion", openinference_llm(*step)),
            lambda: story.span(f"{TOOL}.run", tool),
        )


def haystack(story, result):
    """Its own tracer, with content tracing on."""
    question = {"role": "user", "content": [{"text": QUESTION}]}
    call = {"tool_name": TOOL, "arguments": ARGUMENTS, "id": "c1"}
    request = {"role": "assistant", "content": [{"tool_call": call}]}
    handed = {
        "role": "tool",
        "content": [{"tool_call_result": {"result": str(result), "origin": call, "error": False}}],
    }
    steps = (
        ([question], request, 100),
        ([question, request, handed], {"role": "assistant", "content": [{"text": ANSWER}]}, 150),
    )

    def generate(prompt, reply, tokens):
        meta = {"model": MODEL, "usage": {"prompt_tokens": tokens, "completion_tokens": 10}}
        story.span(
            "haystack.agent.step.llm",
            {
                "haystack.agent.step.llm.input": {"messages": prompt},
                "haystack.agent.step.llm.output": {"replies": [reply | {"meta": meta}]},
            },
        )

    tool = {
        "haystack.tool.name": TOOL,
        "haystack.agent.step.tool.input": ARGUMENTS,
        "haystack.agent.step.tool.output": result,
    }
    with story.within("haystack.agent.run", {"haystack.agent.max_steps": 100}):
        loop(steps, generate, lambda: story.span("haystack.agent.step.tool", tool))


def mastra(story, result):
    """One `chat` span covers the whole loop, with the tool inside it."""
    [(prompt, *_), (_, reply, finish, _)] = openai_steps(result)
    generation = chat(finish, 250) | {"gen_ai.input.messages": prompt, "gen_ai.output.messages": [reply]}
    step = {"gen_ai.operation.name": "model_step", "mastra.span.type": "model_step"}
    agent = {
        "gen_ai.operation.name": "invoke_agent",
        "mastra.agent_run.output": {"text": ANSWER},
        "mastra.agent_run.max_steps": 5,
    }
    with story.within("invoke_agent stock", agent), story.within("chat", generation):
        with story.within("model_step", step):
            story.span(f"execute_tool {TOOL}", execute_tool(result, None))
        story.span("model_step", step)


def spring_ai(story, result):
    """Prompts and replies never reach its spans."""
    tool = flattened(
        "spring.ai",
        {
            "kind": "tool_call",
            "tool.definition.name": TOOL,
            "tool.call.arguments": json.dumps(ARGUMENTS),
            "tool.call.result": json.dumps(result),
        },
    )
    with story.within("spring_ai chat_client", {"gen_ai.operation.name": "framework", "spring.ai.kind": "chat_client"}):
        loop(
            openai_steps(result),
            lambda _prompt, _reply, finish, tokens: story.span("chat", chat(finish.upper(), tokens)),
            lambda: story.span(
                f"tool_call {TOOL}", tool | {"gen_ai.operation.name": "framework", "gen_ai.system": "spring_ai"}
            ),
        )
