import csv
import re
from html.parser import HTMLParser

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecpe_fast import Document, InputError, Report
from ecpe_fast.report import page as page_module
from tests.predictions import labelled, marked, predicted
from tests.stories import TEST, trained

BAG = marked("I am {anger|furious} that [they lost my bag].")
VIEW = marked("We {joy|loved} [the view]. We were so {joy|glad}.")
BOX = marked("It is a box.")
MANY, STARS = [BAG, BAG, BAG, VIEW, VIEW, BOX, BOX, BOX], [1, 1, 5, 5, 5, 1, 5, 5]


class Page(HTMLParser):
    def __init__(self, report):
        super().__init__()
        self.elements, self.words = [], []
        self.feed(re.sub(r"<style>.*?</style>", "", report._repr_html_(), count=1, flags=re.DOTALL))
        self.text = "|".join(filter(None, map(str.strip, self.words)))

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.words.append(data)


def test_it_opens_with_shares_and_themes_of_every_text():
    text = Page(Report(iter(MANY), limit=1, model=trained(), threshold=0.25)).text
    assert "8 texts · 5 with an emotion · 5 causes · model slsn · threshold 0.25" in text
    assert "|38%|anger|25%|joy|" in text
    assert re.search(r"\|[^|]*bag\|3\|they lost my bag\|1\|I am\|furious\|that\|they lost", text)
    assert "first 1 of 8" in text


def test_each_form_gives_the_same_breakdown():
    report = Report(MANY, by=pd.Series(STARS, name="stars"))
    rows = list(csv.DictReader(report.to_csv().removeprefix("\ufeff").splitlines()))
    names = "stars", "texts", "category", "share", "count", "rows"
    assert [tuple(map(row.get, names)) for row in rows if row["example_1"]] == [
        ("(all)", "8", "anger", "0.375", "3", "1 2 3"),
        ("(all)", "8", "joy", "0.25", "2", "4 5"),
        ("1", "3", "anger", "0.6667", "2", "1 2"),
        ("5", "5", "joy", "0.4", "2", "4 5"),
        ("5", "5", "anger", "0.2", "1", "3"),
    ]
    assert re.search(r"stars 1: 3 texts\n +66.7%  anger  .*bag \(2\)", str(report))
    page = Page(report)
    assert re.search(r"By stars\|anger\|joy\|1\|3 texts\|67%\|[^|]*bag\|2\|0%", page.text)
    links = {one["href"] for tag, one in page.elements if tag == "a"}
    assert links == {f"#{one['id']}" for _, one in page.elements if "id" in one}


def test_a_theme_names_the_texts_that_it_does_not_show(monkeypatch):
    monkeypatch.setattr(page_module, "_MOST_KEPT_CHARACTERS", len(BAG.text))
    text = Page(Report([BAG] * 102, limit=0)).text
    assert (text.count("furious"), "|100|they lost my bag|Also in 101, 102." in text) == (1, True)


def test_an_excerpt_of_a_long_text_is_short():
    found = marked("word " * 5000 + "{anger|furious} that [they lost my bag]" + " word" * 5000)
    text = Page(Report([found] * 2, limit=0)).text
    assert ("|furious|that|they lost my bag|" in text, len(text) < 2000) == (True, True)


def test_gold_spans_are_marked_and_pairs_judged():
    gold = labelled("[It rained]. The roof leaked, so I was {anger|upset}. [We left].")
    right = marked("It [rained]. The roof leaked, so I was {anger|upset}. We left.")
    wrong = marked("It rained. [The roof leaked], so I was {sadness|upset}. We left.")
    page = Page(Report([right, wrong], [gold] * 2))
    assert "|right:|upset|←|rained|2|" in page.text
    assert page.text.endswith("|false:|upset|←|The roof leaked|missed:|upset|←|It rained")
    assert "|Pairs|0.500|0.500|0.500|" in page.text
    assert "|upset|sadness|labelled anger|" in page.text
    classes = [one["class"] for tag, one in page.elements if tag == "mark"][-4:]
    assert classes == ["ecpe-gold", "ecpe-cause", "ecpe-emotion ecpe-gold", "ecpe-gold"]


def test_a_clause_model_is_scored_on_clauses():
    scores = trained().evaluate(TEST)
    text = Page(Report(trained().predict_many(TEST), TEST)).text
    assert f"Pairs|{scores.pair.precision:.3f}|{scores.pair.recall:.3f}" in text
    assert text.count("|right:|") == scores.pair.correct > 0


@settings(max_examples=25)
@given(st.text(st.characters() | st.sampled_from("<>&\"'\ud800"), max_size=20))
def test_no_text_becomes_markup(noise):
    words = f"<script>alert(1)</script>{noise}"
    label = {"category": words, "cue": (0, 8), "causes": [(0, len(words))]}
    gold = [Document.from_text(words, [label])] * 2
    names = {"by_name": words, "model_name": words}
    report = Report(map(predicted, gold), gold, by=[words] * 2, **names)
    report.add(predicted(gold[0]), words)
    report.to_html().encode()
    tags = {tag for tag, _ in Page(report).elements}
    ours = "a b details div h1 h2 h3 mark q section span summary table td th tr"
    assert tags <= set(ours.split())


def test_the_table_runs_no_formula():
    table = Report([marked("{anger|Ugh}, [=cmd lost bag]")] * 2, by=["=1+1"] * 2).to_csv()
    assert "'=cmd" in table
    assert not re.search(r'(?m)(^|,)"?=', table)


def test_the_page_stands_alone_and_its_styles_are_scoped(tmp_path):
    Report(MANY, by=STARS).save(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert not re.search(r'<script|<link|src=|href="[^#]|url\(|@import', page)
    style = re.sub(r"/\*.*?\*/", "", re.search(r"<style>(.*?)</style>", page, re.DOTALL)[1])
    selectors = [re.sub(r"\(.*?\)", "", one).strip() for one in re.findall(r"([^{}]+)\{", style)]
    assert selectors
    assert all(one.startswith(".ecpe-report") and "," not in one for one in selectors)


def test_an_empty_report():
    assert str(Report([], by=[])) == "0 texts · 0 with an emotion · 0 causes"
    assert "0 texts" in Page(Report()).text


@pytest.mark.parametrize(
    "arguments",
    [
        {"predictions": BAG},
        {"predictions": ["text"]},
        {"gold": [Document(["a"], [])]},
        {"model": "builtin"},
        *({"predictions": [BAG], "by": by} for by in ("stars", [], [1, 2], 7)),
    ],
)
def test_bad_arguments(arguments):
    with pytest.raises(InputError):
        Report(**arguments)
