"""What a span is: an agent, a model call, a tool call, a request that one of them made, or none of these."""

from tracemelon.queries.normal_form.fields import Fields
from tracemelon.queries.normal_form.model import Role
from tracemelon.queries.normal_form.names import NOT_CALLS, NOT_MODEL_CALLS, ROLES, TOOL_METHOD
from tracemelon.queries.normal_form.values import as_word
from tracemelon.queries.span import KIND_NAMES, Span

ENTRY_KINDS = (KIND_NAMES.index("server"), KIND_NAMES.index("consumer"))
_CLIENT = KIND_NAMES.index("client")
_OWN_ROLES: dict[str, Role] = {role: role for role in ("agent", "model", "tool", "message", "embedding")}


def operation_of(span: Span, fields: Fields) -> str | None:
    """A key of `[roles]` in names.toml."""
    if span.name.startswith("handoff to "):
        return "handoff"
    operation = _declared_operation(fields) or (_logged_operation if span.is_log else _evident_operation)(span, fields)
    return "bookkeeping" if operation == "model" and _makes_no_call(span, fields) else operation


def _declared_operation(fields: Fields) -> str | None:
    for field in ("operation", "framework_operation"):
        if field in fields and (operation := ROLES.get(as_word(fields[field]))):
            return operation
    return None


def _logged_operation(record: Span, fields: Fields) -> str | None:
    labels = (record.name, fields.get("event_name"), record.attributes.get("log.body"))
    return next(filter(None, (ROLES.get(label.lower()) for label in labels if type(label) is str)), None)


def _evident_operation(span: Span, fields: Fields) -> str | None:
    if "operation" in fields:
        return None
    # A bare name such as "chat" or "tool" could be any application's; with a vendor's prefix or attributes it is ours.
    label = span.name.partition(" ")[0].lower()
    if label in ROLES and ("." in label or "_" in label or "model" in fields or label == "compaction"):
        return ROLES[label]
    if "model" in fields and ("input_tokens" in fields or "provider" in fields):
        return "model"
    is_call = "tool" in fields and "decision" not in fields and any("tool" in key for key in span.attributes)
    return "tool" if is_call else None


def _makes_no_call(span: Span, fields: Fields) -> bool:
    """A stream's end may be logged twice: when it arrives, and again with its tokens."""
    if span.is_log:
        return "framework_operation" in fields and fields.keys().isdisjoint(("input_tokens", "error_message"))
    return span.name.endswith(NOT_MODEL_CALLS)


def role_of(operation: str | None, span: Span, fields: Fields) -> Role:
    if operation in _OWN_ROLES:
        return _OWN_ROLES[operation]
    if operation == "chain" and span.parent_span_id is None:
        return "agent"
    is_request = span.kind == _CLIENT or ("http_status" in fields and span.kind not in ENTRY_KINDS)
    return "request" if is_request and operation is None else "other"


def name_after_operation(span: Span) -> str:
    operation, _, rest = span.name.partition(" ")
    return rest if rest and operation.lower() in ROLES and operation.islower() else span.name


def tool_name(span: Span, fields: Fields) -> str | None:
    if name := fields.get("tool") or fields.get("entity"):
        return str(name)
    if span.name.lower() in ROLES:
        return None
    if "mcp_method" in fields:
        return span.name.rpartition(" ")[2]
    return span.name if span.name in NOT_CALLS else TOOL_METHOD.sub("", name_after_operation(span))
