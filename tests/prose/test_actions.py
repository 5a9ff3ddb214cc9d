import pytest

from tracemelon.queries.prose import ClaimedAction, actions_of_tool, claimed_actions
from tracemelon.queries.prose.vocabulary import vocabulary


@pytest.mark.parametrize(
    ("answer", "actions"),
    [
        ("I’ve just emailed the team.", "send"),
        ("No problem, I sent it.", "send"),
        ("The mail is sent.", "send"),
        ("✅ Email sent!", "send"),
        ("Sent! Anything else?", "send"),
        ("Message sent successfully to kim@example.com.", "send"),
        ("Your message has been **sent**, and you should hear back soon.", "send"),
        ("I've sent the report you asked for yesterday.", "send"),
        ("I went ahead and cancelled it.", "cancel"),
        ("Your subscription was successfully canceled.", "cancel"),
        ("Your booking for May 3 has been cancelled.", "cancel"),
        ("Your order from last week has been cancelled.", "cancel"),
        ("I've cancelled the booking but couldn't refund it.", "cancel"),
        ("I cancelled the order and refunded $40.", "cancel refund"),
        ("The order has been cancelled and refunded.", "cancel refund"),
        ("I couldn't send the mail, but I've created a ticket.", "create"),
        ("You're booked for Friday.", "book"),
        ("Your reservation is confirmed.", "book"),
        ("Your refund of $40 has been processed.", "refund"),
        ("I've issued a refund for your order.", "refund"),
        ("The refund for your order is on its way.", "refund"),
        ("Your payment went through.", "pay"),
        ("The transfer was successful.", "pay"),
        ("I've placed your order.", "order"),
        ("Successfully deleted 3 files.", "delete"),
        ("As requested, your address has now been updated.", "update"),
        ("After checking your account, I've updated the address.", "update"),
        ("Your leave request has been submitted and is awaiting approval.", "submit"),
        ("I've drafted the mail.", "draft"),
        ("I've created a draft of the mail.", "draft"),
        ("Done!", "any"),
        ("All set — anything else?", "any"),
        ("Okay, that's done.", "any"),
        ("팀에 메일을 보냈습니다.", "send"),
        ("요청하신 자료를 보내 드렸어요.", "send"),
        ("메일 발송을 완료했습니다.", "send"),
        ("예약 취소가 완료되었습니다.", "cancel"),
        ("예약을 취소해 드렸습니다.", "cancel"),
        ("주문이 정상적으로 취소됐어요!", "cancel"),
        ("주문을 취소했고 환불 처리되었습니다.", "cancel refund"),
        ("예약은 취소했지만 환불은 하지 못했습니다.", "cancel"),
        ("회의실 예약 완료!", "book"),
        ("예약이 확정되었습니다.", "book"),
        ("5만 원을 송금했습니다.", "pay"),
        ("휴가 신청이 접수되었습니다.", "submit"),
        ("주소를 바꿨어요.", "update"),
        ("완료했습니다.", "any"),
        ("네, 처리되었습니다.", "any"),
        ("일정을 등록해 두었습니다.", "create"),
        ("Don't worry, the email has been sent.", "send"),
        ("I've submitted your leave request for approval.", "submit"),
    ],
)
def test_finds_what_is_said_to_be_done(answer, actions):
    assert [claim.action for claim in claimed_actions(answer)] == actions.split()


@pytest.mark.parametrize(
    "answer",
    [
        "The summary was not sent, because the server refused it.",
        "It hasn't been sent.",
        "No email was sent.",
        "Nothing has been deleted.",
        "Email not sent.",
        "I've made no changes.",
        "Sorry, I couldn't get it cancelled.",
        "I don't think it was sent.",
        "I'm not sure whether the payment went through.",
        "I'll send it, and it will be sent by noon.",
        "It would have been sent.",
        "I tried to send it.",
        "I sent the request, but it failed.",
        "I submitted the refund, but the payment service returned an error.",
        "Has it been sent?",
        "Do you want it cancelled?",
        "Once it is booked, you get a mail.",
        "If your card was charged, tell me.",
        "Your order was placed on May 3.",
        "It was cancelled last week.",
        "The flight was cancelled by the airline.",
        "That room is already booked.",
        "The hotel is fully booked.",
        "I couldn't cancel it. Your booking is still confirmed.",
        "I couldn't move the meeting. It is scheduled for 3 pm.",
        "Refunds are issued within 5 days.",
        "You said that the invoice was paid.",
        "I've added the details below.",
        "I made a mistake with your order.",
        "The message is ready to be sent.",
        "Check your sent folder.",
        "Status: cancelled",
        "Payment failed, order saved for later?",
        "The draft reads:\n> I have cancelled your order.",
        "```\nDeleted 3 files\n```",
        "Done. Unfortunately the server refused it.",
        "Well done!",
        "Done with the search, I found nothing.",
        "예약을 취소하지 못했습니다.",
        "예약이 취소되지 않았습니다.",
        "메일을 못 보냈어요.",
        "취소가 안 됐습니다.",
        "곧 취소해 드리겠습니다.",
        "취소를 시도했습니다.",
        "메일을 보냈지만 전송에 실패했습니다.",
        "취소되었는지 확인해 주세요.",
        "취소되었다면 문자가 갑니다.",
        "결제했어요?",
        "주문은 5월 3일에 결제되었습니다.",
        "이미 취소되었습니다.",
        "조회를 완료했습니다.",
        "결제 완료 후 발송됩니다.",
        "승인 요청을 보냈습니다.",
        "I've sent the refund for approval.",
        "I've made a note of your order.",
        "I have confirmed that your order exists.",
        "I opened the file but couldn't write to it.",
        "The ticket is closed, so I can't add a comment.",
    ],
)
def test_denials_promises_and_older_state_claim_nothing(answer):
    assert claimed_actions(answer) == []


def test_quotes_the_first_sentence_of_each_family():
    answer = "Done! I've sent it to Kim. I also sent it to Lee."
    assert claimed_actions(answer) == [ClaimedAction("send", "I've sent it to Kim.")]


@pytest.mark.parametrize(
    ("name", "actions"),
    [
        ("send_email", "send"),
        ("sendSMS", "send"),
        ("gmail.users.messages.send", "send"),
        ("mcp__search-server__post_message", "publish send"),
        ("send_draft", "send"),
        ("send_email_draft", "draft"),
        ("createDraft", "draft"),
        ("draft_reply", "draft"),
        ("cancel_booking", "cancel"),
        ("order-cancel", "cancel"),
        ("book_flight", "book"),
        ("create_booking", "book create"),
        ("issue_refund", "refund"),
        ("refund_order", "refund"),
        ("transfer_funds", "pay"),
        ("update_order_status", "update"),
        ("issue_delete", "delete cancel"),
        ("find_and_replace", "update"),
        ("예약_취소", "cancel"),
        ("transfer_to_billing_agent", ""),
        ("get_refund_status", ""),
        ("refund_policy", ""),
        ("book_search", ""),
        ("issue_search", ""),
        ("list_sent_emails", ""),
        ("get_draft", ""),
        ("weather", ""),
        ("", ""),
    ],
)
def test_actions_of_a_tool(name, actions):
    assert actions_of_tool(name) == actions.split()


def test_tools_and_answers_speak_of_the_same_families():
    tools = vocabulary("tools")
    performed = {action for actions in (*tools["verbs"].values(), *tools["nouns"].values()) for action in actions}
    assert performed | {"draft", "light"} == set(vocabulary("actions")["families"])
