"""Which words get a row or an alias. No name, handle, address or number comes from the texts."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby, pairwise

import numpy as np
import rjieba
from opencc import OpenCC

from builtin.encoders import Encoder, directions
from builtin.feelings import SYNONYMS
from ecpe_fast._native import is_han
from ecpe_fast.text import tokenize

_FEELINGS = {
    "en": "happy delighted grateful relieved proud excited love sad disappointed lonely ashamed "
    "regret angry annoyed frustrated hate afraid worried nervous surprised amazed disgusted",
    "zh": "高兴 欣喜 感激 欣慰 自豪 激动 喜欢 感动 难过 失望 孤独 惭愧 后悔 委屈 生气 烦躁 郁闷 "
    "讨厌 害怕 担心 紧张 惊讶 震惊 恶心 无语 心疼",
}
_NEAR_FEELINGS = 2_500  # words in each language that get a row however rare they are
_MIN_COMPOUND_COUNT = 4
_MIN_GUESSED_COUNT = 4
_NAME_STARTS = "小老阿王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾萧田董潘袁蔡蒋"
_NUMBER = re.compile("[〇零一二两三四五六七八九十百千万亿]{2}")
_FORUM_NAME = re.compile(r"\b[ru]/\w+")  # Reddit's, which the tokeniser takes for words
_LOWER_CASE_WORD = re.compile("[a-z]{2,20}")


def count_english(texts: Iterable[str]) -> tuple[Counter[str], Counter[str]]:
    """In how many texts each token is, and each word typed in lower case, as names seldom are."""
    tokens: Counter[str] = Counter()
    lower_case: Counter[str] = Counter()
    for text in texts:
        text = _FORUM_NAME.sub(" ", text)
        found, spans = tokenize(text)
        tokens.update(set(found))
        starts = spans[:, 0].tolist()
        lower_case.update({word for word, at in zip(found, starts, strict=True) if text[at] >= "a"})
    return tokens, Counter({w: n for w, n in lower_case.items() if _LOWER_CASE_WORD.fullmatch(w)})


def misspellings(counts: Counter[str], pieces: Collection[str]) -> dict[str, str]:
    """Words such as "dissapointed", with the far commoner ones that differ in double letters."""
    usual: dict[str, str] = {}
    aliases = {}
    for word, count in counts.most_common():
        target = usual.setdefault(re.sub(r"(.)\1+", r"\1", word), word)
        is_far_rarer = word not in pieces and counts[target] >= 10 * count
        if is_far_rarer and len(word) > 6 and target in pieces and word not in SYNONYMS:
            aliases[word] = target
    return aliases


def cut_chinese(texts: Iterable[str], simplified: Mapping[str, str]) -> list[list[str]]:
    """Each run of Han characters as words of jieba's dictionary."""
    table = str.maketrans(dict(simplified))
    groups = (groupby(text.translate(table), is_han) for text in texts if not text.isascii())
    runs = ("".join(run) for group in groups for han, run in group if han)
    return [rjieba.cut(run, False) for run in runs]


def count_chinese(runs: Sequence[list[str]], vocabulary: Iterable[str]) -> Counter[str]:
    """The words of the texts, and those of a pretrained model's `vocabulary` as if met twice."""
    counts = Counter(word for run in runs for word in run if len(word) > 1)
    # jieba can also guess words that its dictionary lacks: slang such as 无语, but names too.
    guessed = Counter(word for run in runs for word in rjieba.cut("".join(run)) if len(word) > 1)
    for word, count in guessed.items():
        if count >= _MIN_GUESSED_COUNT and word[0] not in _NAME_STARTS and word not in counts:
            counts[word] = count
    listed = {word for word in vocabulary if len(word) > 1 and rjieba.cut(word, False) == [word]}
    for word in counts.keys() - listed:
        is_name = len(word) < 4 and rjieba.tag(word)[0][1].startswith("nr")
        if is_name or _NUMBER.search(word):
            del counts[word]
    counts.update(dict.fromkeys(listed, 2))
    return counts


def compounds(runs: Iterable[list[str]], words: Collection[str]) -> Counter[str]:
    """Pairs of words that the longest match would cut wrongly, as 不 满意 into 不满 意."""
    counts = Counter(
        first + second
        for run in runs
        for first, second in pairwise(run)
        if second in words and first + second[0] in words
    )
    return Counter(
        {w: n for w, n in counts.items() if n >= _MIN_COMPOUND_COUNT and not _NUMBER.search(w)}
    )


def best(counts: Counter[str], room: int, language: str, encoder: Encoder) -> list[str]:
    """The words nearest in meaning to feelings, and then the commonest."""
    words, feelings = sorted(counts), _FEELINGS[language].split()
    rows = directions(encoder.rows(words + feelings))
    nearness = (rows[: len(words)] @ rows[len(words) :].T).max(1)
    frequency = np.array([counts[word] for word in words]) + nearness
    frequency[np.argsort(-nearness)[:_NEAR_FEELINGS]] = np.inf
    return sorted(words[at] for at in np.argsort(-frequency, kind="stable")[:room])


def simplified_characters(characters: Collection[str]) -> dict[str, str]:
    """Each Traditional character whose Simplified form is among `characters`."""
    standard, regional = OpenCC("t2s"), [OpenCC("tw2s"), OpenCC("hk2s")]
    forms = {"妳": "你"}
    for character in filter(is_han, map(chr, range(0x3400, 0xA000))):
        # Taiwan's variants include ordinary Simplified characters, which must stay.
        converters = [standard] if character.encode("gb2312", "ignore") else [standard, *regional]
        for converter in converters:
            if (form := converter.convert(character)) != character and form in characters:
                forms.setdefault(character, form)
    return {character: form for character, form in forms.items() if form not in forms}


def taiwanese_words(words: Sequence[str], simplified: Mapping[str, str]) -> dict[str, str]:
    """Wordings that a change of characters does not reach, such as 計程車 for 出租车."""
    converter, table, known = OpenCC("s2twp"), str.maketrans(dict(simplified)), set(words)
    forms = {converter.convert(word).translate(table): word for word in words}
    return {
        form: word
        for form, word in forms.items()
        if form not in known and len(form) > 1 and all(map(is_han, form))
    }
