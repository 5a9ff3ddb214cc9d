"""The whole prompt of a model call. The normal form keeps only its newest messages; this reads the rest on demand."""

from collections.abc import Iterable, Iterator

import msgspec

from tracemelon.queries.normal_form.conversation import history_of
from tracemelon.queries.normal_form.fields import FieldPicker
from tracemelon.queries.normal_form.messages import Message, newest_first
from tracemelon.queries.normal_form.values import as_text
from tracemelon.queries.policy.model import Policy
from tracemelon.queries.span import Attributes, Event


class Content(msgspec.Struct, gc=False):
    """The parts of a span that may hold messages."""

    name: str
    attributes: Attributes
    events: list[Event]


class PromptReader:
    def __init__(self, policy: Policy) -> None:
        self._picker = FieldPicker(policy.aliases)

    def newest_first(self, contents: Iterable[Content]) -> Iterator[Message]:
        """`contents` are the spans and log records of one model call, newest first.

        An earlier turn's result that names no call may be from any tool, so it counts only as something said then.
        """
        is_earlier = False
        for message in self._messages(contents):
            if is_earlier and message.results and not any(part.call_id or part.tool for part in message.results):
                yield Message("assistant", "\n".join(as_text(part.value) or "" for part in message.results))
            else:
                yield message
            is_earlier = is_earlier or (message.speaker == "user" and bool(message.text))

    def _messages(self, contents: Iterable[Content]) -> Iterator[Message]:
        for content in contents:
            fields = self._picker.pick_with_events(content.attributes, content.events)
            yield from history_of(content.name, content.attributes, content.events, fields)
            if "system_prompt" in fields:
                yield from newest_first(fields["system_prompt"], "system")
