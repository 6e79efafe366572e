import io
import os
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecpe_fast.documents import Document
from ecpe_fast.errors import Error, FileError, InputError
from ecpe_fast.formats import Record, read, sample, stream, to_documents

SEEDS = [
    b"1 2\n (2,1)\n1,null,null,a b\n2,joy,c,c\n",
    b"1 1\n(1,1)\n1 | A | joy | a | 0\n",
    b'{"id": 1, "clauses": ["a"], "pairs": [[1, 1]], "emotions": {"1": "joy"}, "unit": "clause"}\n',
    b'[{"doc_len": 1, "pairs": [[1, 1]], "clauses": [{"clause_id": 1, "clause": "a"}]}]',
    b'[{"conversation": [{"text": "a", "emotion": "b"}], "emotion-cause_pairs": [["1_b", "1"]]}]',
    b'document,clause,text,emotion,causes,done\n1,1,"a",joy,1,yes\n',
    b"document,text,emotion,cue,causes,done\n1,a b a,joy,a #2,b | a @0-1,yes\n",
    b'{"d": [[{"turn": 1, "utterance": "a", "expanded emotion cause evidence": [1, "b"]}]]}',
    b'{"text": "ab", "emotions": [{"cue": [0, 1], "causes": [[1, 2]], "category": "c"}]}',
    b'{"text": "ab", "label": [[0, 1, "joy"], [1, 2, "cause"]], "relations": []}',
    b'[{"data": {"t": "a"}, "annotations": [{"result": [{"value": {"start": 0, "end": 1}}]}]}]',
    b'{"text": "a", "status": "", "clauses": ["a"], "pairs": [], "emotions": [{"clause": 1}]}',
    b"row,text,status,emotion,cause,emotion_text,cause_text,category,score\n1,a,ok,1,1,a,a,b,1\n",
    b'{"id": [1, 2], "text": ["a", "b"]}',
    b'id\ttext\n1\t"a\nb"\n',
]
PIECES = [b"", b"\n", b"\r", b'"', b",", b"|", b"\0", b"\xff", b"0", b"-", b"[]", b"{}", b"null"]
FORMATS = [None, "benchmark", "jsonl", "sheet", "csv", "xlsx", "text", "transcript"]


def test_plain_text(saved):
    path = saved("a.txt", "[sigh] Late, sad.\r\n\r\nRoom 12\0\n")
    assert read(path) == [Document(["[sigh] Late,", "sad."], id=1), Document(["Room 12"], id=2)]
    assert read(path, unit="utterance")[0].clauses == ["[sigh] Late, sad."]
    assert [record.line for record in stream(path)] == [1, 3]


def test_an_id_column_names_texts_only_if_it_tells_them_apart(saved):
    assert [d.id for d in read(saved("a.csv", "ID,text\nx,a\ny,b"))] == ["x", "y"]
    assert [d.id for d in read(saved("a.csv", "ID,text\nx,a\nx,b"))] == ["1", "2"]


@pytest.mark.parametrize(
    ("encoding", "line"), [("gb18030", 9_001), ("utf-16", 1), ("utf-16-le", 1)]
)
def test_another_encoding_is_named_not_guessed(saved, encoding, line):
    last = "ok" if encoding == "utf-16-le" else "好"
    path = saved("a.txt", ("fine\n" * 9_000 + last).encode(encoding))
    with pytest.raises(FileError, match=f"line {line}: .*encoding="):
        read(path)
    assert read(path, encoding=encoding)[-1].clauses == [last]


@pytest.mark.parametrize(
    "text", ['id,text\n1,"Late, sad"', "id\ttext\n1\tLate, sad", "text\nLate, sad"]
)
def test_a_table_with_no_suffix_is_still_a_table(text):
    assert [record.content for record in stream(io.BytesIO(text.encode()))] == ["Late, sad"]


@pytest.mark.parametrize("text", ["id;review\na;Late", "编号,评论\n1,太慢了\n2,很好"])
def test_a_table_without_the_column_is_not_read_as_lines(text):
    with pytest.raises(FileError, match=r"looks like a table.*--text-column"):
        read(io.BytesIO(text.encode()))
    assert read(io.BytesIO(text.encode()), format="text")


@pytest.mark.parametrize(
    "text",
    [
        "Do not call, text, or write\nLate, lost, broken",
        "华为系统,真好\n好贵,不买",
        "Good, cheap\nBad, 2 stars",
    ],
)
def test_texts_with_commas_are_no_table(text):
    assert len(read(io.BytesIO(text.encode()))) == 2


def test_the_advice_says_what_each_encoding_is_for(saved):
    with pytest.raises(FileError, match="cp1252 for a CSV from Western Windows, gb18030 for"):
        read(saved("a.csv", "text\nI’m furious".encode("cp1252")))


@pytest.mark.parametrize(
    ("start", "message"),
    [(b"\xd0\xcf\x11\xe0\xa1", r"an \.xls workbook"), (b"\x1f\x8b\x08", "gzip")],
)
def test_other_kinds_of_file_are_named(saved, start, message):
    with pytest.raises(FileError, match=message):
        read(saved("a.csv", start + bytes(20)))


def test_faults(saved, tmp_path):
    with pytest.raises(FileError, match=r"none\.txt: cannot read"):
        read(tmp_path / "none.txt")
    with pytest.raises(FileError, match="Git LFS pointer"):
        read(saved("a.txt", "version https://git-lfs.example/spec/v1\noid sha256:0\n"))
    with pytest.raises(FileError, match=r"a\.txt, line 2: .*100,000 clauses"):
        read(saved("a.txt", "fine\n" + "a," * 100_001))


@pytest.mark.parametrize(
    "options",
    [
        {"format": "pdf"},
        {"encoding": "nope"},
        {"unit": "word"},
        {"format": "text", "text_column": "a"},
    ],
)
def test_bad_options(saved, options):
    with pytest.raises(InputError):
        read(saved("a.txt", "fine"), **options)


@pytest.mark.parametrize(
    ("sent", "text_column"), [(b"Hi\n", None), (b'{"text": "Hi"}\n', None), (b"n,c\n1,Hi\n", "c")]
)
def test_a_pipe_gives_each_record_as_it_comes_and_stays_open(sent, text_column):
    source, sink = os.pipe()
    os.set_blocking(source, False)  # reading ahead would end the stream rather than hang the test
    with open(source, "rb") as pipe, open(sink, "wb", buffering=0) as feed:
        records = stream(pipe, text_column=text_column)
        feed.write(sent)
        assert next(records).content == "Hi"
        feed.write(sent.splitlines(keepends=True)[-1].replace(b"Hi", b"Bye"))
        assert next(records).content == "Bye"
        records.close()
        assert not pipe.closed


@pytest.mark.parametrize(("name", "row"), [("a.csv", "1,%s\n"), ("a.jsonl", '{"text": "%s"}\n')])
def test_memory_is_flat(saved, name, row):
    path = saved(name, row % "text" + row % ("a" * 500) * 5_000)
    tracemalloc.start()
    try:
        assert sum(1 for _ in stream(path)) >= 5_000
        assert tracemalloc.get_traced_memory()[1] < 500_000
    finally:
        tracemalloc.stop()


def test_sample_is_seeded_even_and_in_order():
    records = [Record("" if n == 5 else "a", {}, n, n) for n in range(1, 12)]
    assert sample(iter(records), 3, seed=1) == sample(records, 3, seed=1)
    assert [d.id for d in to_documents(sample(records, 99))] == [
        str(n) for n in range(1, 12) if n != 5
    ]
    drawn = [record.number for seed in range(1_000) for record in sample(records, 3, seed)]
    assert all(250 < drawn.count(n) < 350 for n in range(1, 12) if n != 5)
    with pytest.raises(InputError):
        sample(records, 0)


@st.composite
def damaged(draw):
    content = draw(st.sampled_from(SEEDS))
    for _ in range(draw(st.integers(1, 3))):
        at, cut = draw(st.integers(0, len(content))), draw(st.integers(0, 5))
        content = content[:at] + draw(st.sampled_from(PIECES)) + content[at + cut :]
    return content


@pytest.mark.filterwarnings("ignore::ecpe_fast.errors.InputWarning")
@settings(max_examples=400)
@given(damaged() | st.binary())
def test_any_bytes_give_documents_or_an_error(content):
    for format in FORMATS:
        with suppress(Error):
            assert all(isinstance(d, Document) for d in read(io.BytesIO(content), format=format))
