"""Words to numbers, against plain Python."""

from itertools import accumulate

import pytest

from ecpe_fast import InputError, _native

# One, two and four bytes wide; NUL, a lone surrogate, a combining mark, and invisible non-spaces.
LETTERS = [*"ab1#<é我\u4dff\u9ffc\ua000😀𠀀\0\ud800\u0301\u200b\ufeff\U0010ffff"]
SPACES = [*"  \n\n\t\r\x1c\x85\xa0\u2028\u3000"]


def text(draw, alphabet, longest):
    picks = draw.random.integers(0, len(alphabet), draw.size(longest + 1) - 1)
    return "".join(alphabet[at] for at in picks)


def words(draw, count, alphabet=LETTERS, longest=4):
    return list(dict.fromkeys(filter(None, (text(draw, alphabet, longest) for _ in range(count)))))


def offsets(groups):
    return [0, *accumulate(map(len, groups))]


def plain_look_up(texts, rows, seen, first_free):
    documents = [[line.split() for line in one.split("\n")] for one in texts]
    clauses = [clause for document in documents for clause in document]
    tokens = [word for clause in clauses for word in clause]
    fresh = [word for word in dict.fromkeys(tokens) if word not in rows]
    rows = rows | {word: row for row, word in enumerate(fresh, first_free)}
    coverages = []
    for one in texts:
        met = [word in seen for word in one.split() if any(map(str.isalpha, word))]
        coverages.append(sum(met) / len(met) if met else float(bool(one.split())))
    return [rows[word] for word in tokens], fresh, offsets(documents), offsets(clauses), coverages


def as_lists(results):
    return tuple(part if isinstance(part, list) else part.tolist() for part in results[:5])


def test_look_up_as_the_index_grows(each_draw):
    draw, capacity = each_draw, 5000
    seen, rows = set(words(draw, 200)), {}
    index = _native.WordIndex(iter(seen), capacity)
    for _ in range(4):
        texts = [text(draw, LETTERS + SPACES, 300) for _ in range(draw.size(8))]
        found = as_lists(index.look_up_spaced(texts, capacity - len(rows)))
        assert found == plain_look_up(texts, rows, seen, len(rows))
        added = found[1][::2]
        index.add(added, len(rows))
        rows |= {word: row for row, word in enumerate(added, len(rows))}


@pytest.mark.parametrize("texts", [[], [""], ["\n"], [" \u3000", "a\n", "\n\na", "1 ?"]])
def test_texts_with_few_words_or_none(texts):
    assert as_lists(_native.WordIndex([], 0).look_up_spaced(texts, 0)) == plain_look_up(
        texts, {}, (), 0
    )


def test_spaces_and_letters_are_those_of_python():
    characters = [chr(code) for code in [*range(0x3100), *range(0x4DF0, 0x4E10), 0x9FFC, 0x20000]]
    texts = [f"a{one}1 {one}" for one in characters]
    found = as_lists(_native.WordIndex(characters, 9).look_up_spaced(texts, 9))
    assert found == plain_look_up(texts, {}, set(characters), 0)


def test_a_word_added_again_moves():
    index = _native.WordIndex([], 10)
    index.add(["a", "b"], 0)
    index.add(["a"], 9)
    assert index.look_up_spaced(["a b"], 0)[0].tolist() == [9, 1]


def plain_ngrams(word, shortest, longest):
    marked = f"<{word}>"
    runs = [
        marked[at : at + size]
        for size in range(max(shortest, 2), longest + 1)
        for at in range(len(marked) - size + 1)
    ]
    return [*word, *runs] if shortest == 1 else runs


def plain_pieces(chunk, pieces):
    found, mark = [], ""
    while chunk:
        ends = [end for end in range(1, len(chunk) + 1) if mark + chunk[:end] in pieces]
        if not ends:
            return []
        found.append(mark + chunk[: ends[-1]])
        chunk, mark = chunk[ends[-1] :], "##"
    return found


def check_spelling(draw, pieces, alphabet, cut, chunks=None, shortest=0, longest=0):
    own, asked = words(draw, 10, alphabet), ["", *words(draw, 150, alphabet, 9)]
    expected = [
        [len(pieces) + own.index(word)]
        if word in own
        else [pieces.index(piece) for piece in cut(word) if piece in pieces]
        for word in asked
    ]
    found = _native.VectorIndex(pieces, own, {}, shortest, longest).rows_of(asked, chunks)
    unknown = [at for at, ids in enumerate(expected) if not ids]
    assert as_lists(found) == ([row for ids in expected for row in ids], offsets(expected), unknown)


def test_ngrams(each_draw):
    draw = each_draw
    shortest = draw.size(4)
    sizes = shortest, shortest + draw.size(5) - 1
    for word in ["", *words(draw, 30, longest=9)]:
        assert _native.ngrams(word, *sizes) == plain_ngrams(word, *sizes)
    pieces = words(draw, 300, [*LETTERS, ">"])
    check_spelling(draw, pieces, LETTERS, lambda word: plain_ngrams(word, *sizes), None, *sizes)


def test_the_longest_ngram_is_the_marked_word():
    assert _native.ngrams("ab", 4, 2**63) == ["<ab>"]
    assert _native.ngrams("ab", 3, 2) == []


def test_word_pieces(each_draw):
    draw, alphabet = each_draw, [*"aab1é😀我高 "]
    starts, ends = (words(draw, 25, alphabet[:-1], 3) for _ in range(2))
    pieces = [*starts, *(f"##{end}" for end in ends)]

    def chunks(word):
        return word.replace("我", " 我 ").replace("高", " 高 ").split()

    def cut(word):
        return [piece for chunk in chunks(word) for piece in plain_pieces(chunk, pieces)]

    check_spelling(draw, pieces, alphabet, cut, chunks)


def test_an_error_in_the_chunker_is_passed_on():
    with pytest.raises(ZeroDivisionError):
        _native.VectorIndex(["a"], [], {}, 0, 0).rows_of(["é"], lambda word: 1 / 0)


@pytest.mark.parametrize("word", [b"a", None, 1, ["a"]])
@pytest.mark.parametrize(
    "call",
    [
        lambda word: _native.WordIndex([word], 1),
        lambda word: _native.WordIndex([], 1).add([word], 0),
        lambda word: _native.WordIndex([], 1).look_up_spaced(["a", word], 1),
        lambda word: _native.VectorIndex([word], [], {}, 1, 2),
        lambda word: _native.VectorIndex([], [word], {}, 1, 2),
        lambda word: _native.VectorIndex([], [], {}, 1, 2).rows_of([word], None),
        lambda word: _native.VectorIndex(["a"], [], {}, 0, 0).rows_of(["é"], lambda _: [word]),
        lambda word: _native.tokenize(word, False, None),
        lambda word: _native.WordIndex([], 1).look_up_raw([word], b"0", None, 1),
        lambda word: _native.ngrams(word, 1, 2),
    ],
)
def test_a_word_must_be_a_string(call, word):
    with pytest.raises(InputError, match="must be a string"):
        call(word)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: _native.WordIndex([], -1), "capacity"),
        (lambda: _native.WordIndex([], 1 << 24), "capacity"),
        (lambda: _native.WordIndex([], 2).add(["a"], -1), "no such rows"),
        (lambda: _native.WordIndex([], 2).add(["a", "b"], 1), "no such rows"),
        (lambda: _native.WordIndex([], 2).add(["a"], 2**31 - 1), "no such rows"),
        (lambda: _native.WordIndex([], 2).look_up_spaced(["a"], -1), "room"),
        (lambda: _native.WordIndex([], 2).look_up_spaced(["a"], 3), "room"),
    ],
)
def test_rows_out_of_range_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
