"""HTTP with a deadline for the whole reply. urllib's own time-out starts afresh with every byte that arrives."""

import functools
import http.client
import io
import socket
import time
import urllib.request
from typing import Any


class Overdue(TimeoutError):
    """The reply was still arriving at its deadline."""


def open_url(url: str, silence_s: float, deadline: float) -> http.client.HTTPResponse:
    """Like `urlopen`, but no read of the headers or the body goes on past `deadline`, a `time.monotonic` value."""
    reply: http.client.HTTPResponse = urllib.request.build_opener(_Handler(deadline)).open(url, timeout=silence_s)
    return reply


class _Handler(urllib.request.HTTPHandler, urllib.request.HTTPSHandler):
    def __init__(self, deadline: float) -> None:
        super().__init__()
        self._deadline = deadline

    def do_open(self, http_class: Any, req: urllib.request.Request, **options: Any) -> http.client.HTTPResponse:
        def connection(*arguments: Any, **keywords: Any) -> Any:
            made = http_class(*arguments, **keywords)
            made.response_class = functools.partial(_Reply, deadline=self._deadline)
            return made

        return super().do_open(connection, req, **options)


class _Reply(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *arguments: Any, deadline: float, **keywords: Any) -> None:
        super().__init__(sock, *arguments, **keywords)
        self.fp = io.BufferedReader(_TimedStream(self.fp.detach(), sock, deadline))


class _TimedStream(io.RawIOBase):
    def __init__(self, stream: Any, sock: socket.socket, deadline: float) -> None:
        self._stream, self._socket, self._deadline = stream, sock, deadline
        self._silence_s = sock.gettimeout() or float("inf")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        left_s = self._deadline - time.monotonic()
        if left_s <= 0:
            raise Overdue
        self._socket.settimeout(min(self._silence_s, left_s))
        try:
            return int(self._stream.readinto(buffer))
        except TimeoutError:
            if left_s < self._silence_s:
                raise Overdue from None
            raise

    def close(self) -> None:
        self._stream.close()
        super().close()
