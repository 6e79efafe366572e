"""The manual's examples run, its links lead somewhere, and it names every setting."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from ecpe_fast.training.settings import descriptions

ROOT = Path(__file__).parents[1]
DOCS = sorted(ROOT.glob("docs/*.md"))
PAGES = [ROOT / "README.md", *DOCS]

FENCE = re.compile(r"^(<!-- not run -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
OFFLINE = """
import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo") and "127.0.0.1" not in repr(arguments):
        raise OSError("an example must run offline")
sys.addaudithook(refuse)
"""


def examples(page):
    """The page's runnable Python, on the lines where it stands, so that tracebacks point there."""
    text, code = page.read_text("utf-8"), ""
    for block in FENCE.finditer(text):
        if block[2] == "python" and not block[1]:
            code += "\n" * (text.count("\n", 0, block.start(3)) - code.count("\n")) + block[3]
    return code


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    program = f"{OFFLINE}\nexec(compile({examples(page)!r}, {str(page)!r}, 'exec'))"
    run = subprocess.run(
        [sys.executable, "-c", program],
        cwd=tmp_path,
        env=os.environ | {"HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    links = re.findall(r"\]\((?!\w+:)([^)\s]+)", re.sub(r"`[^`\n]*`", "", prose(page)))
    for link in links:
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_setting_is_documented():
    text = "\n".join(page.read_text("utf-8") for page in DOCS)
    assert [name for name in descriptions() if not re.search(rf"`{name}[`=]", text)] == []
