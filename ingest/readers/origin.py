"""The resource and scope that a span came from."""

from functools import lru_cache
from typing import Any

import msgspec

from tracemelon.ingest.readers.attributes import plain, read_attributes, read_object, structured
from tracemelon.ingest.readers.json_text import parse
from tracemelon.ingest.readers.names import RESOURCE, SCOPE, Row
from tracemelon.ingest.readers.scalars import read_text
from tracemelon.queries.span import Attributes, Scope

_FIELDS = ("resource", "resource_attributes", "service", "scope", "scope_name", "scope_version", "scope_attributes")


class Origin(msgspec.Struct, frozen=True):
    """What the objects around a row say about it."""

    resource: Attributes = {}
    scope: Scope = msgspec.field(default_factory=Scope)
    trace_id: Any = None


def read_resource(value: Any) -> Attributes:
    """From an object with `attributes`, or from the attributes themselves."""
    found = structured(value)
    if isinstance(found, dict) and (fields := RESOURCE.pick(found)):
        return read_attributes(fields.get("attributes"))
    return read_attributes(found)


def read_scope(value: Any) -> Scope:
    if isinstance(value, str) and not value.startswith(("{", "[")):
        return Scope(value or None)
    fields = SCOPE.pick(read_object(value))
    name, version = read_text(fields.get("name")), read_text(fields.get("version"))
    return Scope(name or None, version or None, read_attributes(fields.get("attributes")))


def row_origin(fields: Row, around: Origin) -> tuple[Attributes, Scope]:
    """The row's own resource and scope, else those around it."""
    own = [value.decode(errors="replace") if type(value) is bytes else value for value in map(fields.get, _FIELDS)]
    if not any(own):
        return around.resource, around.scope
    resource, scope = _shared_origin(msgspec.json.encode(own, enc_hook=plain))
    return resource or around.resource, scope if scope.name or scope.version or scope.attributes else around.scope


@lru_cache(maxsize=128)
def _shared_origin(encoded: bytes) -> tuple[Attributes, Scope]:
    """Rows repeat their origin, so each is read once and shared."""
    whole, attributes, service, scope, name, version, scope_attributes = parse(encoded)
    resource = read_resource(whole) | read_attributes(attributes)
    if service:
        resource.setdefault("service.name", read_text(service))
    return resource, read_scope(scope or {"name": name, "version": version, "attributes": scope_attributes})
