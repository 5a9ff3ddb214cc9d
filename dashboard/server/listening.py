"""The server's socket. It is bound before anything is loaded, so that a taken port is known at once."""

import errno
import ipaddress
import socket

from tracemelon.queries.errors import UserError


def listen(host: str, port: int, or_any_port: bool = False) -> socket.socket:
    """Port 0 is any free one."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE and or_any_port:
            return listen(host, 0)
        if error.errno == errno.EADDRINUSE:
            raise UserError(f"Port {port} is taken. Choose another with --port.") from None
        cause = str(error.strerror).partition(" (")[0]
        raise UserError(f"Cannot listen on {host}, port {port}: {cause}.") from None


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def local_url(listener: socket.socket) -> str:
    """Where a program on this machine reaches the socket."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
