"""Catalog servers on loopback: the real one, and one that misbehaves on cue."""

import contextlib
import os
import socket
import socketserver
import subprocess
import threading

import pytest

from queuescope.cli import main
from tests.waiting import eventually


def free_port_pair():
    """catalog_server also listens on the next port."""
    while True:
        with socket.socket() as first, socket.socket() as second, contextlib.suppress(OSError):
            first.bind(("127.0.0.1", 0))
            second.bind(("127.0.0.1", first.getsockname()[1] + 1))
            return first.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return lambda *arguments: main(["fetch", "--retries", "0", *map(str, arguments)])


@pytest.fixture
def catalog_server(cctools):
    """catalog_server(history folder) starts the real server, reporting only to itself, and gives its address."""
    servers = []

    def start(history, zone="UTC"):
        port = free_port_pair()
        address = f"127.0.0.1:{port}"
        command = [cctools / "catalog_server", "-I", "127.0.0.1", "-p", str(port), "-u", address, "-H", history]
        environment = os.environ | {"CATALOG_HOST": address, "TZ": zone}
        servers.append(subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL))
        eventually(lambda: is_listening(port))
        return address

    yield start
    for server in servers:
        server.kill()
        server.wait()


@pytest.fixture
def scripted_server():
    """scripted_server(reply) answers each path with reply(path): a body, whole HTTP bytes, an iterator of
    pieces to send as they come, or None to hang."""
    servers, finished = [], threading.Event()

    def start(reply):
        class Handler(socketserver.StreamRequestHandler):
            def handle(self):
                path = self.rfile.readline().split()[1].decode()
                while self.rfile.readline().strip():
                    pass
                body = reply(path)
                if body is None:
                    finished.wait()
                    return
                with contextlib.suppress(ConnectionError):
                    if isinstance(body, bytes):
                        body = [body if body.startswith(b"HTTP/") else b"HTTP/1.1 200 OK\n\n" + body]
                    self.wfile.writelines(body)

        servers.append(server := socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        return f"127.0.0.1:{server.server_address[1]}"

    yield start
    finished.set()
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def dead_address():
    """A port that we hold and do not listen on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"
