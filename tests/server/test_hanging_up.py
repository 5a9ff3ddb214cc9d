import socket
from urllib.parse import urlsplit

import requests

from support.running import running_server

HALF_A_FORM = b"POST / HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 100\r\n\r\ntoken="


def test_a_client_that_hangs_up_leaves_no_traceback(tmp_path):
    with running_server(tmp_path / "store.duckdb", "--token", "sesame") as server:
        with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as connection:
            connection.sendall(HALF_A_FORM)
            assert requests.get(f"{server.url}/healthz").ok
        assert requests.get(f"{server.url}/healthz").ok
        assert "Traceback" not in server.said()
