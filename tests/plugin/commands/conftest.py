import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from advsrl_plugin import downloads


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The URL of `tmp_path` on loopback. Downloads are cached in its folder `cache`."""
    fetch = partial(downloads.cached_path, cache_dir=tmp_path / "cache")
    monkeypatch.setattr(downloads, "cached_path", fetch)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
