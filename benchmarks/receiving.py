"""From the first OTLP/HTTP request until every span can be queried, here and in MLflow."""

import os
import signal
import socket
import sqlite3
import subprocess
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import inputs
import requests
from bench import SMALL_SPANS, Bench, say, say_ratio
from processes import serving, wait_for

from tracemelon.ingest.store.opening import open_store

_NO_TELEMETRY = {"MLFLOW_DISABLE_TELEMETRY": "true", "DO_NOT_TRACK": "true"}
_COUNT = "SELECT count(*) AS spans FROM spans"


def receiver(bench: Bench) -> None:
    dump = bench.dump(SMALL_SPANS)
    bodies, spans = inputs.protobuf_requests(dump), sum(1 for _ in inputs.spans_in(dump))
    with serving(bench.new_store()) as server, open_store(server.store) as store:
        ours = _send(server.url, bodies, lambda: store.query(_COUNT)["spans"][0].as_py() == spans)
    say("Receiver: spans a second", f"{spans / ours:,.0f}")
    if bench.peers is None:
        say("Receiver: speed against MLflow", "not run", "needs --peers")
        return
    say_ratio("Receiver: speed against MLflow", _mlflow_seconds(bench.peers, bench.folder, bodies, spans), ours)


def _send(url: str, bodies: list[bytes], is_all_stored: Callable[[], bool]) -> float:
    began = time.perf_counter()
    with _loopback_session() as http:
        http.headers.update({"Content-Type": "application/x-protobuf", "x-mlflow-experiment-id": "0"})
        for body in bodies:
            http.post(f"{url}/v1/traces", body, timeout=120).raise_for_status()
    wait_for(is_all_stored, interval=0.1)
    return time.perf_counter() - began


def _mlflow_seconds(peers: Path, folder: Path, bodies: list[bytes], spans: int) -> float:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, database = f"http://127.0.0.1:{port}", folder / "mlflow.sqlite"
    options = ("--host", "127.0.0.1", "--port", str(port), "--workers", "1")

    def is_up() -> bool:
        with suppress(requests.ConnectionError), _loopback_session() as http:
            return http.get(f"{url}/health", timeout=30).ok
        return False

    def is_all_stored() -> bool:
        with closing(sqlite3.connect(database, timeout=60)) as connection:
            return bool(connection.execute(_COUNT).fetchone()[0] == spans)

    with subprocess.Popen(
        [peers / "bin" / "mlflow", "server", "--backend-store-uri", f"sqlite:///{database}", *options],
        cwd=folder,
        env=os.environ | _NO_TELEMETRY | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as server:
        try:
            wait_for(is_up, interval=0.5, most_seconds=120)
            return _send(url, bodies, is_all_stored)
        finally:
            os.killpg(server.pid, signal.SIGKILL)


def _loopback_session() -> requests.Session:
    http = requests.Session()
    http.trust_env = False  # no proxy
    return http
