"""The whole prompt of a model call. The normal form keeps only its newest messages; this reads the rest on demand."""

from collections.abc import Iterable, Iterator

import msgspec

from tracemelon.queries.normal_form.conversation import history_of
from tracemelon.queries.normal_form.fields import FieldPicker
from tracemelon.queries.normal_form.messages import Message, newest_first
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
        """`contents` are the spans and log records of one model call, newest first."""
        for content in contents:
            fields = self._picker.pick_with_events(content.attributes, content.events)
            yield from history_of(content.name, content.attributes, content.events, fields)
            if "system_prompt" in fields:
                yield from newest_first(fields["system_prompt"], "system")
