"""Spans for the receiver, and what became of them."""

import secrets

import requests
from msgspec.structs import replace

from support.dump_formats import protobuf, request, sample
from tracemelon.ingest.store.opening import open_store

PROTOBUF = {"Content-Type": "application/x-protobuf"}
JSON = {"Content-Type": "application/json"}


def new_trace(count=3):
    trace_id = secrets.token_hex(16)
    return [replace(sample(number), trace_id=trace_id) for number in range(count)]


def encoded(spans):
    return protobuf(request(spans))


def post(server, body, headers=PROTOBUF, signal="traces"):
    return requests.post(f"{server.url}/v1/{signal}", data=body, headers=headers)


def rows(db, sql, **parameters):
    with open_store(db, read_only=True) as store:
        return store.query(sql, parameters).to_pylist()


def stored(db, spans):
    """How many records the store holds of these spans' traces."""
    trace_ids = list({span.trace_id for span in spans})
    return len(rows(db, "SELECT 1 FROM records WHERE list_contains($ids, trace_id)", ids=trace_ids))


def record_count(store):
    return store.query("SELECT 1 FROM records").num_rows
