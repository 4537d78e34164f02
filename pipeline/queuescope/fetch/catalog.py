"""Ask a catalog over HTTP, with failover among its servers and a bounded number of retries."""

import http.client
import re
import time
import urllib.error
from collections.abc import Callable, Iterator
from typing import TypeVar

from queuescope.errors import UserError
from queuescope.fetch.deadline import Overdue, open_url

T = TypeVar("T")

DEFAULT_PORT = 9097
MAX_LINE_BYTES = 64 << 20
MAX_REPLY_BYTES = 64 << 30
REPLY_TIMEOUTS = 120  # A reply that trickles in may take this many time-outs in all.

_ADDRESS = re.compile(
    r"(?P<scheme>https?://)?(?P<host>[\w-]{1,63}(?:\.[\w-]{1,63})*\.?|\[[0-9a-f:.]+\])(?::(?P<port>\d{1,5}))?"
    r"(?P<prefix>(?:/[\w.~%-]+)*?)(?:/query\.[a-z]+)?/?",
    re.ASCII | re.IGNORECASE,
)


class BadReply(Exception):
    """A server gave no answer, or one that cannot be kept."""


class Server:
    def __init__(self, address: str, timeout_s: float, default_port: int = DEFAULT_PORT) -> None:
        parts = _ADDRESS.fullmatch(address)
        if not parts or int(parts["port"] or 0) > 65_535:
            raise UserError(f"{address!r} is not a catalog's address. Give HOST:PORT or http://HOST:PORT.")
        port = parts["port"] or (None if parts["scheme"] else default_port)
        origin = f"{parts['scheme'] or 'http://'}{parts['host']}{f':{port}' if port else ''}"
        self.url = origin.lower() + parts["prefix"]
        self.timeout_s = timeout_s

    def lines(self, path: str) -> Iterator[bytes]:
        """The reply as it arrives. The catalog sends no length, so only the content shows whether it is whole."""
        deadline, size = time.monotonic() + REPLY_TIMEOUTS * self.timeout_s, 0
        try:
            with open_url(self.url + path, self.timeout_s, deadline) as reply:
                while line := reply.readline(MAX_LINE_BYTES):
                    size += len(line)
                    if len(line) == MAX_LINE_BYTES or size > MAX_REPLY_BYTES:
                        raise BadReply("the reply does not end")
                    yield line
        except urllib.error.HTTPError as error:
            hint = "" if path == "/query.json" else " (history needs CCTools 7.5 or later, over plain HTTP)"
            raise BadReply(f"HTTP {error.code} {error.reason} for {path}{hint}") from None
        except (OSError, http.client.HTTPException) as error:
            raise BadReply(self._describe(getattr(error, "reason", error))) from None

    def _describe(self, cause: object) -> str:
        if isinstance(cause, Overdue):
            return f"the reply did not end within {REPLY_TIMEOUTS * self.timeout_s:g} s"
        if isinstance(cause, TimeoutError):
            return f"timed out after {self.timeout_s:g} s of silence"
        if isinstance(cause, OSError):
            return cause.strerror or str(cause)
        return f"no proper HTTP reply ({str(cause)[:80].strip()})"


class Catalog:
    """Servers that hold the same records, written as CCTools does: `host:port,host:port`."""

    def __init__(self, addresses: str, timeout_s: float, retries: int, default_port: int = DEFAULT_PORT) -> None:
        listed = [address for address in re.split(r"[,;\s]+", addresses) if address]
        self.servers = [Server(address, timeout_s, default_port) for address in listed or [addresses]]
        self.url = self.servers[0].url
        self.retries = retries

    def ask(self, what: str, question: Callable[[Server], T]) -> T:
        """The first good answer. The server that gave it is asked first next time."""
        failures = {}
        for attempt in range(self.retries + 1):
            time.sleep(min(2**attempt - 1, 60))
            for server in self.servers:
                try:
                    answer = question(server)
                except BadReply as error:
                    failures[server.url] = error
                else:
                    self.servers.sort(key=lambda other: other is not server)
                    return answer
        causes = "; ".join(f"{url}: {error}" for url, error in failures.items())
        raise UserError(f"Could not fetch {what}. {causes}.")
