"""Vectors learned from the user's own text, with gensim's FastText."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ecpe_fast.errors import InputError
from ecpe_fast.vectors.keyed import commonest_ngrams, ngram_rows
from ecpe_fast.vectors.packages import require
from ecpe_fast.vectors.pieces import spelling
from ecpe_fast.vectors.word_vectors import WordVectors

MAX_WORDS = 30_000
MAX_NGRAMS = 10_000

_BUCKETS = 100_000  # gensim's 2,000,000 would take 1.6 GB
_WORDS_TO_READ = 1_500_000  # over all epochs
_MIN_EPOCHS, _MAX_EPOCHS = 2, 50
_MAX_SENTENCE_WORDS = 10_000  # gensim ignores the rest of a longer one
_WITHOUT_GENSIM = (
    ". 'corpus' vectors are learned with it, which 'auto' also does for a language other than "
    "English or Chinese, or another dimension. gensim 4.4 has no wheel for Python 3.14 or later: "
    "there, set vectors to 'builtin', 'hf:NAME_OR_FOLDER' or a word2vec file, or train on Python "
    "3.13, since a saved model needs no gensim"
)


def train_on_corpus(
    sentences: Sequence[Sequence[str]], counts: Counter[str], dimension: int, seed: int
) -> WordVectors:
    """Skip-gram with character n-grams. `counts` holds the spellings of the sentences' words."""
    fasttext = require("gensim.models.fasttext", "gensim", _WITHOUT_GENSIM)
    # gensim cannot encode a lone surrogate.
    counts = Counter({word: n for word, n in counts.most_common() if word.isprintable()})
    total = counts.total()
    if not total:
        raise InputError("there are no words to learn vectors from")
    common = {word: n for word, n in counts.most_common(MAX_WORDS) if n > 1} or counts
    model = fasttext.FastText(
        vector_size=dimension,
        sg=1,
        window=2,  # near neighbours tell a word's role, and far ones only its topic
        negative=3,
        alpha=0.07,
        min_n=1,
        max_n=2,  # suits Chinese, and longer n-grams gain nothing on English
        min_count=1,
        bucket=min(_BUCKETS, 20 * len(common)),
        workers=1,  # more would make the result depend on timing
        seed=seed % 2**32,
    )
    model.build_vocab_from_freq(common)
    shared = {word: word for word in counts}  # one copy of each string
    text = [
        [shared.get(spelling(word)) for word in sentence[start : start + _MAX_SENTENCE_WORDS]]
        for sentence in sentences
        for start in range(0, len(sentence), _MAX_SENTENCE_WORDS)
    ]
    epochs = min(max(_MIN_EPOCHS, round(_WORDS_TO_READ / total)), _MAX_EPOCHS)
    model.train(text, total_examples=len(text), epochs=epochs)

    keyed = model.wv
    ngrams = commonest_ngrams(keyed, common, MAX_NGRAMS)
    rows = np.concatenate([ngram_rows(keyed, ngrams), keyed.vectors])
    # Skip-gram vectors share one large component, which would use up most of their length.
    rows -= keyed.vectors.sum(0) / (len(common) + 1)  # + 1: a lone word must not become zero
    return WordVectors.rounded(keyed.index_to_key, ngrams, rows)
