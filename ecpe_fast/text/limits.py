"""The largest input that is taken."""

from ecpe_fast.errors import InputError

TEXT_CHARACTERS = 10_000_000
DOCUMENT_CLAUSES = 100_000
DOCUMENT_WORDS = 1_000_000
CLAUSE_WORDS = 100_000
# For the phrase model: room for a million words with their punctuation, or in Han characters.
TEXT_TOKENS = 2_500_000
# A longer word is known by its start, so that building its vector from pieces stays cheap.
WORD_CHARACTERS = 1_000
# Room for the longest text with every character escaped as JSON's \uXXXX.
LINE_CHARACTERS = 64_000_000
WORKBOOK_BYTES = 1_000_000_000


def exceeded(limit: int, what: str) -> InputError:
    return InputError(f"the text is too long: the limit is {limit:,} {what}; split it up")


def check_characters(count: int) -> None:
    if count > TEXT_CHARACTERS:
        raise exceeded(TEXT_CHARACTERS, "characters a text")


def check_tokens(count: int) -> None:
    if count > TEXT_TOKENS:
        raise exceeded(TEXT_TOKENS, "tokens a text")
