"""An agent as most are written: no budgets, no result contract, and a span is red only when something raised."""

from tracemelon.sample_traces.harness.messages import Call, result_message, text_message
from tracemelon.sample_traces.stage import Stage


class PlainAgent:
    def __init__(self, name: str, instructions: str, user_id: str, stage: Stage) -> None:
        self.name, self.user_id, self.stage, self.recorder = name, user_id, stage, stage.recorder
        self.messages = [text_message("system", instructions)]

    def run(self, question: str) -> None:
        self.messages.append(text_message("user", question))
        with self.recorder.agent_span(self.name, {"user.id": self.user_id, "user.roles": ["employee"]}):
            while True:
                reply = self.recorder.ask(self.stage, self.messages)
                self.messages.append(reply.as_message())
                if not reply.calls:
                    return
                self.messages += [result_message(call, self.execute(call)) for call in reply.calls]

    def execute(self, call: Call) -> object:
        try:
            with self.recorder.tool_span(call) as span:
                result = self.stage.backend(call.tool)
                self.recorder.result(span, result)
                return result
        except OSError as error:
            return f"Error: {error}"
