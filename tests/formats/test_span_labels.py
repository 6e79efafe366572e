import json

import pytest

from ecpe_fast.documents import Document, SpanLabel
from ecpe_fast.errors import FileError
from ecpe_fast.formats import read, stream, write

TEXT = " I am furious,\r\n  as they lost my bag 😡 "
LABEL = {"category": "anger", "cue": [6, 13], "causes": [[21, 37]]}
ROWS = [{"id": "a", "text": TEXT, "emotions": [LABEL]}, {"id": "a", "text": "Ok", "emotions": []}]


def lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def test_labels_read_and_write_with_their_exact_text(saved, tmp_path):
    angry, calm = documents = read(saved("a.jsonl", lines(*ROWS)))
    assert (angry.id, angry.text, angry.pairs) == ("a", TEXT, [(0, 1)])
    assert angry.spans == [SpanLabel((6, 13), ((21, 37),), "anger")]
    assert (calm.spans, calm.pairs) == ([], [])
    write(documents, tmp_path / "b.jsonl")
    assert (tmp_path / "b.jsonl").read_bytes().decode() == lines(*ROWS)


def test_a_stream_gives_the_raw_text(saved):
    assert [record.content for record in stream(saved("a.jsonl", lines(*ROWS)))] == [TEXT, "Ok"]


def test_unlabelled_text_is_kept_too(saved, tmp_path):
    write(read(saved("a.jsonl", lines({"text": TEXT}))), tmp_path / "b.jsonl")
    [document] = read(tmp_path / "b.jsonl")
    assert (document.text, document.spans, document.pairs) == (TEXT, None, None)


@pytest.mark.parametrize(
    "document",
    [
        Document.from_text(TEXT, [LABEL], unit="utterance"),
        Document(["So, sad", "Why"], spans=[SpanLabel((4, 7))], speakers=["A", "B"]),
        Document(["So sad", "Why"], [(0, 1)], {1: "joy"}, spans=[SpanLabel((3, 6))]),
    ],
)
def test_any_document_with_spans_reads_back(tmp_path, document):
    write([document], tmp_path / "a.jsonl")
    [back] = read(tmp_path / "a.jsonl")
    assert (back, back.text) == (document, document.text)


@pytest.mark.parametrize(
    ("label", "message"),
    [
        (LABEL | {"cue": [6, 99]}, r"document a: \[6, 99\] is not a span of the text"),
        (LABEL | {"causes": [21, 37]}, r"a span must be \[start, end\]"),
        (LABEL | {"cue": [6.5, 13]}, "expected an offset"),
        ({"cue": [6, 13], "cause": [21, 37]}, 'should be "causes"'),
        ({"span": [6, 13]}, 'needs a "cue"'),
    ],
)
def test_faults_name_the_line(saved, label, message):
    with pytest.raises(FileError, match=f"line 2: .*{message}"):
        read(saved("a.jsonl", lines(ROWS[1], ROWS[0] | {"emotions": [label]})))
