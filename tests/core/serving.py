"""A server on loopback, and a browser."""

import json
import shutil
import socket
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest
import uvicorn

from advsrl.server import Limits, create_app

MARKUP = "<img/src=x/onerror=alert(1)></script><!--<script>alert(2)</script>"


@contextmanager
def serving(labeller, **limits):
    """Yields the port."""
    config = uvicorn.Config(create_app(labeller, Limits(**limits)), log_config=None, ws="none")
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()


def connect(port):
    return closing(HTTPConnection("127.0.0.1", port, timeout=60))


def reply(connection):
    response = connection.getresponse()
    is_json = response.headers.get_content_type() == "application/json"
    return response.status, json.load(response) if is_json else response.read().decode()


def send(port, path, body=None):
    """The status and the body. It posts `body` as JSON, unless that is bytes already."""
    with connect(port) as connection:
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        connection.request("GET" if body is None else "POST", path, data)
        return reply(connection)


@contextmanager
def chromium():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on the PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    # Chromium looks up its maker's hosts as it starts.
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=[only_loopback])
