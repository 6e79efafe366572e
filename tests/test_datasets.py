import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ecpe_fast import datasets
from ecpe_fast.errors import FileError, InputError

CONTENT = b"1 1\n(1,1)\n1 | Ann | joy | Hooray ! | 0:01\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.content)))
        self.end_headers()
        is_cut = len(self.server.asked) <= self.server.cuts
        self.wfile.write(self.server.content[: 10 if is_cut else None])


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A loopback server that stands in for the only corpus, with an empty cache."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status, server.content, server.cuts = [], 200, CONTENT, 0
        monkeypatch.setattr(datasets, "_PAUSES_SECONDS", (0, 0, 0))
        corpus = replace(
            datasets._CORPORA["ecf"],
            url=f"http://127.0.0.1:{server.server_port}/data",
            sums={"train": hashlib.sha256(CONTENT).hexdigest()},
        )
        monkeypatch.setattr(datasets, "_CORPORA", {"ecf": corpus})
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
        monkeypatch.delenv("ECPE_FAST_DATA", raising=False)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_downloads_once_and_again_if_the_cache_is_damaged(server, tmp_path):
    dataset = datasets.load("ecf")
    assert dataset.folder == tmp_path / "ecpe_fast" / "ecf"
    assert "Wang et al." in dataset.credit and "research use only" in dataset.credit
    assert datasets.load("ecf")["train"][0].clauses == ["Hooray !"]
    assert server.asked == ["/data/train.txt"]
    dataset.splits["train"].write_bytes(CONTENT[:-5])
    assert datasets.load("ecf").splits["train"].read_bytes() == CONTENT


@pytest.mark.parametrize(("status", "message"), [(200, "wrong SHA-256"), (404, "ECPE_FAST_DATA")])
def test_a_bad_download_is_not_kept(server, tmp_path, status, message):
    server.status, server.content = status, b"something else"
    with pytest.raises(FileError, match=message):
        datasets.load("ecf")
    assert not any(path.is_file() for path in tmp_path.rglob("*"))


def test_a_download_that_is_cut_short_is_tried_again(server):
    server.cuts = 5
    with pytest.raises(FileError, match=f"cut short at 10 of {len(CONTENT)} bytes"):
        datasets.load("ecf")
    assert datasets.load("ecf").splits["train"].read_bytes() == CONTENT
    assert len(server.asked) == 6


@pytest.mark.parametrize(("status", "tries"), [(404, 1), (503, 3)])
def test_only_a_passing_fault_is_tried_again(server, status, tries):
    server.status = status
    with pytest.raises(FileError, match=str(status)):
        datasets.load("ecf")
    assert len(server.asked) == tries


def test_a_named_folder_is_never_downloaded_into(server, tmp_path, monkeypatch):
    monkeypatch.setenv("ECPE_FAST_DATA", str(tmp_path))
    with pytest.raises(FileError, match=r"train\.txt: no such file"):
        datasets.load("ecf")
    assert server.asked == []


@pytest.mark.parametrize(("name", "split", "count"), [("sina", "all", 1_945), ("ecf", "dev", 112)])
def test_local_corpora_match_the_sums(corpora, name, split, count):
    dataset = datasets.load(name)
    assert dataset.folder == corpora / name
    assert len(dataset[split]) == count
    sums = {p.stem: hashlib.sha256(p.read_bytes()).hexdigest() for p in dataset.splits.values()}
    assert sums == datasets._CORPORA[name].sums
    assert max(p.stat().st_size for p in dataset.splits.values()) < datasets._LARGEST_FILE_BYTES


@pytest.mark.parametrize("name", ["sample-en", "sample-zh"])
def test_samples(name):
    dataset = datasets.load(name)
    assert len(dataset["all"]) >= 150
    assert "model-labelled" in dataset.credit


def test_unknown_names():
    with pytest.raises(InputError, match="choose from sina, ecf"):
        datasets.load("news")
    with pytest.raises(InputError, match="it has all"):
        datasets.load("sample-en")["train"]
