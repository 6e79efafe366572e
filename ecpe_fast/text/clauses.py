"""Where raw text is cut into clauses or utterances."""

import re

from ecpe_fast.text import limits
from ecpe_fast.text.characters import URL_END

_LINE_ENDS = r"\n\r\v\f\x85\u2028\u2029"
_BLANKS = r" \t\xa0\u3000"
# As in the `sina` corpus, a colon, a dash or the list comma 、 does not end a clause.
_STOPS = r",.;!?，。；！？…．｡﹐﹔﹖﹗"
_CLOSERS = r")\]}”’»）】》」』〉〕"


def _just_read(words: str) -> str:
    """A pattern that holds after one of the words and its dot. A lookbehind has one width."""
    return "|".join(rf"(?<=(?<![A-Za-z'’]){word}\.)" for word in words.split())


_TITLES = _just_read(
    r"[Mm][Rr] [Mm][Rr][Ss] M[Ss] [Dd][Rr] Prof St Mt Rev Gen Sen Gov Capt Sgt Lt"
    r" vs cf e\.g i\.e [A-HJ-Z]"
)
# These may also end a sentence, and a capital then follows.
_ABBREVIATIONS = _just_read(r"etc Inc Ltd Co Corp Jr Sr Ave Rd approx [a-z]\.[a-z] Ph\.D")
_BEFORE_NUMBERS = _just_read("No Fig Vol pp Jan Feb Mar Apr Aug Sep Sept Oct Nov Dec")

_INNER_MARK = rf"""
    :(?://{URL_END})?
  | ,(?<=\d,)(?=\d{{3}}(?!\d))                                  # 1,000
  | …(?<=[\u4e00-\u9fff]…)(?=[\u4e00-\u9fff])                  # half of a Chinese ellipsis
  | ．(?<=\d．)(?=\d)
  | \.(?:
        [a-z]{{2,10}}(?=[/?][A-Za-z0-9]){URL_END}               # example.com/a?b=1
      | (?<=[A-Za-z0-9]\.)(?=[A-Za-z0-9])                       # 3.5, notes.txt,
        (?!(?<=[a-z]{{2}}\.)(?:[A-Z][a-z]|I[ '’]))              # but not "late.Then"
      | (?<=[ $]\.)(?=\d)                                       # .5
      | (?:{_TITLES})(?!\.)
      | (?:{_ABBREVIATIONS})(?![{_BLANKS}]+[A-Z]|\.)
      | (?:{_BEFORE_NUMBERS})(?=[{_BLANKS}]\d)
    )
"""
_PLAIN = rf"[^{_STOPS}:{_LINE_ENDS}]*"

# Linear in time: only trailing blanks are ever given back, and no two parts can share them.
# The bound on inner marks caps the matcher's stack.
CLAUSE = re.compile(
    rf"""
    (?=\S) (?: [{_STOPS}{_BLANKS}]* (?=[^\s{_STOPS}]) |)       # marks before the first word
    {_PLAIN} (?: (?:{_INNER_MARK}) {_PLAIN} ){{0,{limits.CLAUSE_WORDS}}}
    (?: [{_STOPS}] [{_STOPS}{_CLOSERS}{_BLANKS}]* |) (?<=\S)
    (?:["']+(?!\w)[{_STOPS}{_CLOSERS}]*|)
    """,
    re.VERBOSE,
)
UTTERANCE = re.compile(rf"\S[^{_LINE_ENDS}]*(?<=\S)")
