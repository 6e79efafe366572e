import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from ecpe_fast.errors import FileError
from ecpe_fast.vectors import build, distill

constants = pytest.importorskip("huggingface_hub.constants")


class Handler(BaseHTTPRequestHandler):
    """Serves /OWNER/NAME/resolve/REVISION/FILE from a folder for each revision."""

    def do_GET(self):
        self.server.asked.append(self.path)
        *_, revision, name = ["", *self.path.split("/")]
        path = self.server.folder / revision / name
        found = "/resolve/" in self.path and path.is_file()
        content = path.read_bytes() if found else b""
        self.send_response(200 if found else 404)
        if not found:
            code = "EntryNotFound" if path.parent.is_dir() else "RevisionNotFound"
            self.send_header("X-Error-Code", code)
        self.send_header("X-Repo-Commit", hashlib.sha1(revision.encode()).hexdigest())
        self.send_header("ETag", hashlib.sha1(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    do_HEAD = do_GET


@pytest.fixture
def hub(tiny_bert, tmp_path, monkeypatch):
    """A loopback server that stands in for the hub, with an empty cache."""
    shutil.copytree(tiny_bert, tmp_path / "main")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.folder = [], tmp_path
        endpoint = f"http://127.0.0.1:{server.server_port}"
        template = endpoint + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_cached_model_works_offline(hub, tmp_path, monkeypatch):
    (tmp_path / "main" / "tokenizer_config.json").unlink()
    online = build("hf:tiny/bert", [])
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    np.testing.assert_array_equal(build("hf:tiny/bert", []).table, online.table)
    with pytest.raises(FileError, match=r"vocab\.txt is not cached and cannot be fetched"):
        build("hf:tiny/other", [])


def test_a_revision_can_be_pinned(hub, tmp_path):
    vocabulary = shutil.copytree(tmp_path / "main", tmp_path / "v1") / "vocab.txt"
    vocabulary.write_bytes(vocabulary.read_bytes().replace(b"sad", b"glum"))
    assert "glum" not in build("hf:tiny/bert", []).pieces.names
    assert "glum" in build("hf:tiny/bert@v1", []).pieces.names
    assert "glum" in distill("tiny/bert@v1", words=["unhappy"]).words
    with pytest.raises(FileError, match="Revision Not Found"):
        build("hf:tiny/bert@v2", [])


def test_distilling_seeks_no_weights_outside_the_model_itself(hub, tmp_path):
    (tmp_path / "main" / "model.safetensors").rename(tmp_path / "main" / "pytorch_model.bin")
    with pytest.raises(FileError, match=r"no model\.safetensors.*save_pretrained"):
        distill("tiny/bert", words=["sad"])
    about_the_model = [path for path in hub.asked if "tiny/bert" in path]
    assert about_the_model
    assert all("/resolve/main/" in path and ".bin" not in path for path in about_the_model)
