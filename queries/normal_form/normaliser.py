"""Turns each raw span into its row of the normal form. A row depends on nothing but its span and the policy."""

from xxhash import xxh3_128_hexdigest

from tracemelon.queries.normal_form import names
from tracemelon.queries.normal_form.calls import ResultReader, delivered_answer, with_arguments
from tracemelon.queries.normal_form.conversation import LONGEST_MESSAGE, output_of, read_input, read_output
from tracemelon.queries.normal_form.decisions import decision_in, decisions_in_messages
from tracemelon.queries.normal_form.endings import (
    ERROR_FIELDS,
    LIMIT_FIELDS,
    read_errors,
    read_exit_code,
    read_limits,
    read_stop,
)
from tracemelon.queries.normal_form.fields import SESSION_FIELDS, FieldPicker, Fields
from tracemelon.queries.normal_form.messages import newest_first
from tracemelon.queries.normal_form.model import Compaction, Mention, NormalSpan
from tracemelon.queries.normal_form.roles import ENTRY_KINDS, name_after_operation, operation_of, role_of, tool_name
from tracemelon.queries.normal_form.usage import finish_word, read_cost, read_finish_reason, read_usage
from tracemelon.queries.normal_form.values import as_count, as_flag, as_names, as_number, as_text, as_word, decoded
from tracemelon.queries.policy.model import RISK_CLASSES, Policy
from tracemelon.queries.span import STATUS_ERROR, Attributes, Span

_RESOURCE_FIELDS = {"service", "service_version", "agent", "user", "roles", *SESSION_FIELDS, *LIMIT_FIELDS}
_IDENTITY_FIELDS = frozenset({"user", "roles", *SESSION_FIELDS})


class Normaliser:
    def __init__(self, policy: Policy) -> None:
        self._picker = FieldPicker(policy.aliases)
        self._pick = self._picker.pick
        self._results = ResultReader(policy)
        self._resource: Attributes | None = None
        self._resource_fields: Fields = {}

    def normalise(self, span: Span) -> NormalSpan:
        """Gives a log record that belongs to no trace the id of its turn, in the span as well as in the row."""
        fields = self._fields(span)
        operation = operation_of(span, fields)
        row = NormalSpan(
            span.trace_id,
            span.span_id,
            span.parent_span_id,
            span.name,
            span.start_ns,
            span.end_ns,
            role_of(operation, span, fields),
            is_entry=span.kind in ENTRY_KINDS or None,
            service=as_text(fields.get("service")),
            service_version=as_text(fields.get("service_version")),
            instrumentation=span.scope.name,
            agent=as_text(fields.get("agent")),
            is_red=span.status_code == STATUS_ERROR or None,
            is_control_flow=operation == "handoff" or None,
        )
        if not _IDENTITY_FIELDS.isdisjoint(fields):
            _read_identity(row, fields)
        if span.is_log:
            _place_log(row, span, fields)
        if row.is_red or not ERROR_FIELDS.isdisjoint(fields):
            read_errors(row, span, fields)
        if not LIMIT_FIELDS.isdisjoint(fields):
            read_limits(row, fields)

        match row.role:
            case "model":
                self._read_model_call(row, span, fields)
            case "tool":
                self._read_execution(row, span, fields)
            case "request":
                row.request_target = f"{fields.get('http_method', span.name)} {fields.get('request_target', '')}"
            case "message":
                row.mentions = read_input(row, span, fields, self._results) or None
            case "embedding":
                read_usage(row, fields)
            case _:
                self._read_wrapper(row, span, fields)
        if span.events or operation == "compaction" or "decision" in fields or "bare_decision" in fields:
            self._read_decisions_and_compactions(row, span, fields, operation)
        return row

    def _fields(self, span: Span) -> Fields:
        if span.resource is not self._resource:
            self._resource = span.resource
            self._resource_fields = {k: v for k, v in self._pick(span.resource).items() if k in _RESOURCE_FIELDS}
        attributes = span.attributes
        if span.is_log and span.name == "gen_ai.choice":
            attributes = {"gen_ai.output.messages": attributes.get("log.body")} | attributes
        picked = self._picker.pick_with_events(attributes, span.events) if span.events else self._pick(attributes)
        return self._resource_fields | picked

    def _read_model_call(self, row: NormalSpan, span: Span, fields: Fields) -> None:
        read_usage(row, fields)
        mentions, output = read_input(row, span, fields, self._results), output_of(fields)
        row.mentions = (mentions + read_output(row, output, self._results) if output else mentions) or None
        read_finish_reason(row, fields, output and output.finish_reason)
        if "compacted" in fields:
            row.runs_compacted = as_flag(fields["compacted"])
        if row.error_text:
            read_stop(row, fields)

    def _read_execution(self, row: NormalSpan, span: Span, fields: Fields) -> None:
        tool = row.tool = tool_name(span, fields)
        arguments = fields.get("arguments", fields.get("input"))
        result = fields.get("result", fields.get("output"))
        if tool in names.ANSWER_TOOLS or tool in names.NOT_CALLS:
            row.role = "other"
            return
        if result is None and "output_messages" in fields:
            output = next(newest_first(fields["output_messages"], "tool"), None)
            result = output.results[0].value if output and output.results else None

        mention = with_arguments(Mention("execution", as_text(fields.get("call_id")), tool), arguments)
        if result is not None:
            mention.result = self._results.read_returned(result, row.trace_id, mention)
        row.mentions = [mention]
        if "contract_status" in fields:
            row.contract_status = names.CONTRACT_STATUSES.get(as_word(fields["contract_status"]))
        if "risk_class" in fields or "idempotent" in fields:
            risk_class = as_word(fields.get("risk_class")).replace("-", "_")
            row.risk_class = risk_class if risk_class in RISK_CLASSES else None
            row.idempotent = as_flag(fields.get("idempotent"))
        if "mcp_method" in fields:
            row.is_mcp, row.is_mcp_client = True, span.kind not in ENTRY_KINDS and mention.call_id is None
        if "exit_code" in fields:
            read_exit_code(row, fields)
        read_cost(row, fields)
        if row.error_text:
            read_stop(row, fields)

    def _read_wrapper(self, row: NormalSpan, span: Span, fields: Fields) -> None:
        """An agent's span repeats what its model calls say. It adds decisions, the stop reason and its own answer."""
        finish, said = finish_word(fields.get("finish_reason")), None
        if row.role == "agent":
            row.agent = row.agent or as_text(fields.get("entity")) or name_after_operation(span)
            read_usage(row, fields)
            row.answers_with_results = row.provider in names.ANSWER_WITH_RESULTS or None
            mentions = read_input(row, span, fields, self._results)
            said = _last_words(fields, mentions)
            row.mentions = mentions or None
        elif type(output := fields.get("output")) is str and any(words in output for words in names.CLOSING_PHRASES):
            said = _last_words(fields, [])

        closing = said if said and said.startswith(names.CLOSING_PHRASES) else None
        read_stop(row, fields, closing, finish)
        if row.stop == "paused" and said:
            row.stop_text = said  # it names the calls that wait
        elif row.role == "agent" and said and not closing and names.FINISH_REASONS.get(finish or "") != "tool_call":
            row.reply = said.strip()[:LONGEST_MESSAGE]

    def _read_decisions_and_compactions(
        self, row: NormalSpan, span: Span, fields: Fields, operation: str | None
    ) -> None:
        mentions, compactions = [], []
        if "decision" in fields or operation == "decision" or (operation == "tool" and span.is_log):
            lasts_from_request_to_decision = row.role != "tool" and not span.is_log
            asked_ns = span.start_ns if lasts_from_request_to_decision else None
            mentions.append(decision_in(fields, asked_ns, row.start_ns if row.role == "tool" else span.end_ns))
        if operation == "compaction" and not row.flagged_failed:
            compactions.append(_compaction(span.start_ns, fields))
        for event in span.events:
            event_fields = self._pick(event.attributes)
            event_operation = names.ROLES.get(event.name.lower())
            if "decision" in event_fields or event_operation == "decision":
                mentions.append(decision_in(event_fields, None, event.time_ns))
            if event_operation == "compaction" or "agent.compaction.tokens_before" in event.attributes:
                compactions.append(_compaction(event.time_ns, event_fields))
        row.mentions = [*(row.mentions or ()), *filter(None, mentions)] or None
        row.compactions = compactions or None


def _read_identity(row: NormalSpan, fields: Fields) -> None:
    for rank, field in enumerate(SESSION_FIELDS):
        if (key := as_text(decoded(fields.get(field)))) and key.lower() not in names.NO_SESSION:
            row.session_key, row.session_key_rank = key, rank
            break
    row.user_id = as_text(fields.get("user"))
    if "roles" in fields:
        row.user_roles = as_names(fields["roles"])


def _place_log(row: NormalSpan, span: Span, fields: Fields) -> None:
    row.is_log = True
    if not span.trace_id:
        turn = f"{row.session_key} {fields.get('turn')}" if row.session_key else span.span_id
        row.trace_id = span.trace_id = xxh3_128_hexdigest(turn.encode())
    if row.start_ns and (duration_ms := as_number(fields.get("duration_ms"))):
        row.start_ns -= int(duration_ms * 1e6)  # a record is written when its work ends


def _last_words(fields: Fields, mentions: list[Mention]) -> str | None:
    if "output_text" in fields:
        return as_text(fields["output_text"])
    value = fields.get("output_messages", fields.get("output"))
    message = None if value is None else next(newest_first(value, "assistant"), None)
    if message is None:
        return None
    if message.approvals:
        mentions += decisions_in_messages([message])
    if message.speaker == "tool" and message.results:  # a tool that returns straight to the user
        return delivered_answer(message.results[0].value)
    if message.text is None and type(value) is str and value.startswith("[{'"):
        return value
    return message.text if message.speaker == "assistant" else None


def _compaction(at_ns: int | None, fields: Fields) -> Compaction:
    return Compaction(at_ns, as_count(fields.get("tokens_before")), as_count(fields.get("tokens_after")))
