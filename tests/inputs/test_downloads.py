import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from embedscope.inputs.downloads import download
from embedscope.inputs.shipped import frequent_words, shipped_pairs

CONTENT = b"one,two,3\n" * 100
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Gives its `replies` in turn, each announced at the full length."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(self.server.replies.pop(0))

    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("EMBEDSCOPE_DATA", raising=False)
    with HTTPServer(("127.0.0.1", 0), Handler) as own:
        own.url, own.replies = f"http://127.0.0.1:{own.server_port}/pairs.csv", [CONTENT]
        threading.Thread(target=own.serve_forever, args=[0.01]).start()
        yield own
        own.shutdown()


@pytest.mark.parametrize("faulty", [CONTENT[:50], CONTENT.upper()], ids=["cut", "corrupt"])
def test_a_faulty_download_leaves_nothing_and_a_good_one_is_kept(server, tmp_path, faulty):
    server.replies = [faulty, CONTENT]
    with pytest.raises(ValueError, match="EMBEDSCOPE_DATA"):
        download(server.url, SHA256)
    assert not list((tmp_path / "cache").iterdir())
    assert download(server.url, SHA256).read_bytes() == CONTENT
    assert download(server.url, SHA256).read_bytes() == CONTENT


def test_the_data_folder_comes_first_and_is_checked(server, tmp_path, monkeypatch):
    monkeypatch.setenv("EMBEDSCOPE_DATA", str(tmp_path))
    (tmp_path / "pairs.csv").write_bytes(CONTENT)
    assert download(server.url, SHA256) == tmp_path / "pairs.csv"
    (tmp_path / "pairs.csv").write_bytes(b"edited")
    with pytest.raises(ValueError, match="not the published file"):
        download(server.url, SHA256)
    assert server.replies == [CONTENT]


def test_shipped_data():
    simlex, lee = shipped_pairs("simlex999"), shipped_pairs("lee")
    assert (len(simlex), simlex.iloc[0].tolist()) == (999, ["old", "new", 1.58])
    assert (len(lee), lee["text2"].nunique(), lee["score"].min()) == (1225, 49, 0.2)
    assert frequent_words("en", 3) == ["the", "to", "and"]
