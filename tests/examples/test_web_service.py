import json
import re
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest

import ecpe_fast

SERVICE = Path(__file__).parents[2] / "examples" / "web_service.py"
TEXTS = ["I am furious because they lost my bag", "快递丢了，我很生气。", None]


@pytest.fixture(scope="module")
def post():
    command = [sys.executable, SERVICE, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as service:
        try:
            port = int(re.search(r"127\.0\.0\.1:(\d+)", service.stdout.readline())[1])

            def call(body, headers=(), path="/predict"):
                with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
                    headers = {"Content-Type": "application/json", **dict(headers)}
                    connection.request("POST", path, body, headers)
                    reply = connection.getresponse()
                    return reply.status, json.load(reply)

            yield call
        finally:
            service.kill()


def test_it_answers_as_the_model_does(post):
    expected = [found.to_dict() for found in ecpe_fast.load("builtin").predict_many(TEXTS)]
    assert post(json.dumps({"texts": TEXTS})) == (200, {"predictions": expected})


def test_a_bad_request_is_told_why(post):
    for body in ("{", '["a"]', '{"texts": "a"}', '{"texts": [7]}'):
        assert post(body)[0] == 400
    assert post("{}", path="/")[0] == 404
    assert post("{}", {"Content-Type": "text/plain"})[0] == 415
    assert post("{}", {"Host": "elsewhere"})[0] == 403
    assert post("", {"Content-Length": "2000000"})[0] == 413
