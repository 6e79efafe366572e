import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecpe_fast import Document, Emotion, InputError, Pair, Prediction
from ecpe_fast.inference.parsing import ParsedText
from ecpe_fast.report import Report
from ecpe_fast.text import TextSettings

CLAUSES = ["It rained.", "The roof leaked,", "so I was upset.", "We left."]


class Page(HTMLParser):
    def __init__(self, report):
        super().__init__()
        self.elements, self.words = [], []
        self.feed(re.sub(r"<style>.*?</style>", "", report._repr_html_(), count=1, flags=re.DOTALL))

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.words.append(data)

    def arrows(self):
        found = [one for _, one in self.elements if "ecpe-arrow" in one.get("class", "")]
        return {(*one["class"].split()[1:], one["style"].split(";")[0]) for one in found}


def prediction(pairs=((2, 1),), clauses=CLAUSES, category="sadness", id=None):
    found = Prediction(ParsedText(Document(clauses, id=id), TextSettings()))
    spans = found.source.layout.clause_spans
    found.pairs = [
        Pair(e, c, clauses[e], clauses[c], 0.75, category, spans[e], spans[c]) for e, c in pairs
    ]
    found.emotions = [
        Emotion(e, clauses[e], 0.9, category, spans[e]) for e in sorted({e for e, _ in pairs})
    ]
    return found


def test_a_prediction_shows_its_pair_linked():
    page = Page(prediction())
    assert {*CLAUSES, "sadness", "cause 2 · 0.75"} <= set(page.words)
    assert page.arrows() == {("ecpe-down", "ecpe-found", "grid-row: 2 / 3")}


def test_gold_adds_right_false_and_missed_pairs():
    gold = Document(CLAUSES, [(2, 1), (2, 3)], {2: "anger"})
    page = Page(Report([prediction([(2, 1), (2, 2)])], [gold]))
    assert page.arrows() == {
        ("ecpe-down", "ecpe-right", "grid-row: 2 / 3"),
        ("ecpe-loop", "ecpe-false", "grid-row: 3 / 4"),
        ("ecpe-up", "ecpe-missed", "grid-row: 3 / 4"),
    }
    text = "|".join(page.words)
    assert "Pairs|0.500|0.500|0.500" in text
    assert "(labelled anger)" in text
    assert all(row in text for row in ("1 before|1|0|0", "same clause|0|0|1", "1 after|0|1|0"))


def test_the_summary_covers_the_texts_past_the_limit():
    stream = (prediction(category="joy" if n else "fear") for n in range(50))
    page = Page(Report(stream, limit=2))
    assert page.words.count("We left.") == 2
    assert "joy|49|49|The roof leaked,|fear|1|1" in "|".join(page.words)
    assert any("first 2 of 50" in words for words in page.words)


@given(st.text(st.characters() | st.sampled_from("<>&\"'\ud800")))
def test_no_text_becomes_markup(noise):
    def page(words):
        found = prediction([(1, 0)], [words] * 3, words, words)
        report = Report([found], [Document([words] * 3, [(1, 2)], {2: words})])
        report._repr_html_().encode()
        return Page(report)

    hostile = "<script>alert(1)</script>"
    assert page(hostile + noise).elements == page("plain").elements
    assert sum(hostile in words for words in page(hostile + noise).words) == 8


def test_the_page_stands_alone_and_its_styles_are_scoped(tmp_path):
    Report([prediction(), prediction([])]).save(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert not re.search(r"<script|<link|src=|href=|url\(|@import", page)
    style = re.sub(r"/\*.*?\*/", "", re.search(r"<style>(.*?)</style>", page, re.DOTALL)[1])
    selectors = [re.sub(r"\(.*?\)", "", one).strip() for one in re.findall(r"([^{}]+)\{", style)]
    assert selectors
    assert all(one.startswith(".ecpe-report") and "," not in one for one in selectors)


@pytest.mark.parametrize("arguments", [(prediction(),), (["text"],), ([], [Document(["a"], [])])])
def test_bad_arguments(arguments):
    with pytest.raises(InputError):
        Report(*arguments)
