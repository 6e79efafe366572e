"""English words, spelled as in the `ecf` corpus: "I can't—sorry!" is "I can not ... sorry !"."""

import re

from ecpe_fast.text.characters import INVISIBLE, fold

_PLAIN_FORMS = {"’": "'", "‘": "'", "´": "'", "“": '"', "”": '"', "…": "...", "—": "-", "–": "-"}
# Only these are normalised, since NFKC takes quadratic time on a long run of accents.
_OTHER_FORMS = re.compile(r"[\uff01-\uff5e\ufb00-\ufb06]+|[A-Za-z][\u0300-\u036f]{1,3}")
_DASHES = re.compile(r"--*")
# A mark is a word, and so is "...", except within 3.5, 50% and and/or.
_MARK = re.compile(r"([^\w\s\u0300-\u036f](?:(?<=\.)\.\.|(?!(?<=\d\.)\d|(?<=\d%)|(?<=\w/)\w)))")

_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}(?!\d))")
_CONTRACTION = re.compile(r"\b([A-Za-z]+)'([A-Za-z]+(?:'[A-Za-z]+)?)", re.ASCII)
_ENDINGS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would"}
_NEGATED = {"can": "can", "won": "will", "shan": "shall"}
_TAKE_IS = {"it", "he", "she", "that", "this", "there", "here"}


def space(text: str) -> str:
    """Put spaces between the words, and keep the newlines."""
    if not text.isascii():
        for form, plain in _PLAIN_FORMS.items():
            text = text.replace(form, plain)
    if not text.isascii():
        text = _OTHER_FORMS.sub(fold, INVISIBLE.sub("", text)).replace("。", ".")
    text = _DASHES.sub(" ... ", spell_out(text)).replace("'", " ")
    return " ".join(_MARK.split(text))


def spell_out(text: str) -> str:
    """Expand contractions, and take the commas out of 1,000."""
    if "'" in text:
        text = _CONTRACTION.sub(_expand, text)
    return _THOUSANDS.sub("", text)


def _expand(match: re.Match[str]) -> str:
    words = [match[1]]
    for ending in match[2].split("'"):
        stem, short = words[-1].lower(), ending.lower()
        if short == "t" and stem.endswith("n") and stem != "n":
            words[-1:] = [words[-1][0] + _NEGATED.get(stem, stem[:-1])[1:], "not"]
        elif short != "s":
            words.append(_ENDINGS.get(short, ending))
        elif stem in _TAKE_IS:  # any other 's is dropped
            words.append("is")
    spelled = " ".join(words)
    return spelled.upper() if match[0].isupper() else spelled
