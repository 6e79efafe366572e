import re
from html import unescape

from hypothesis import given
from hypothesis import strategies as st

from ecpe_fast.markup import Mark, highlighted
from tests.predictions import marked

TEXT = "<b>Tom & Jerry</b> 很高兴"
_SPANS = st.lists(st.integers(0, len(TEXT)), min_size=2, max_size=2).map(sorted).map(tuple)


@given(st.lists(st.tuples(_SPANS, st.sampled_from(["emotion", "cause", "gold"]))))
def test_each_character_keeps_its_place_and_gets_its_marks(drawn):
    marks = [Mark(*one) for one in drawn]
    body = re.fullmatch(r"<div[^>]*>(.*)</div>", highlighted(TEXT, marks))[1]
    shown = []
    for classes, inside, plain in re.findall(r'<mark class="(.*?)">([^<]*)</mark>|([^<]+)', body):
        shown += [(letter, set(classes.split())) for letter in unescape(inside + plain)]
    assert shown == [
        (letter, {f"ecpe-{mark.kind}" for mark in marks if mark.span[0] <= at < mark.span[1]})
        for at, letter in enumerate(TEXT)
    ]


def test_words_are_shaded_by_weight():
    page = highlighted("ab", [Mark((0, 1), "shade", weight=0.25), Mark((1, 2), "shade", weight=1)])
    assert re.findall(r'--weight: (.*?)">(\w)', page) == [("0.25", "a"), ("1.00", "b")]


def test_a_notebook_shows_a_prediction():
    page = marked("I am {anger|furious} that [they lost my bag], and {sadness|sad}")._repr_html_()
    words = "|".join(re.findall(r">([^<]+)<", page.partition("</style>")[2]))
    assert (
        "I am |furious|anger 1| that |they lost my bag|cause 1 · 0.75|, and |sad|sadness 2" in words
    )
    assert "(no emotion found)" in marked("A box.")._repr_html_()
