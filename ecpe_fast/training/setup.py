"""From `train`'s arguments to a model without weights, and the corpus to train it on."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain

from ecpe_fast.documents import Document
from ecpe_fast.inference.parsing import ParsedText, Text, content_of
from ecpe_fast.model import Contents
from ecpe_fast.networks import network_class
from ecpe_fast.networks.phrase import PhraseNetwork
from ecpe_fast.settings import Values
from ecpe_fast.storage.files import PathLike
from ecpe_fast.text import TextSettings, tokenize
from ecpe_fast.training.clause_corpus import ClauseCorpus
from ecpe_fast.training.corpus import Corpus
from ecpe_fast.training.data import TrainingData
from ecpe_fast.training.phrase_corpus import PhraseCorpus
from ecpe_fast.training.sizes import check_each, check_limits, check_memory
from ecpe_fast.vectors import VectorSource, build


def model_for(documents: list[Document]) -> str:
    """The model to train when none is named."""
    return "phrase" if any(one.has_phrases for one in documents) else "slsn"


def set_up(
    model: str,
    preset: str,
    settings: Values,
    data: TrainingData,
    unlabelled: Iterable[Text] | PathLike,
    source: VectorSource,
    start: Contents | None,
    seed: int,
) -> tuple[Contents, Corpus, int]:
    """Also returns how many unlabelled texts there were. `start` is a model to go on from."""
    by_tokens = issubclass(network_class(model), PhraseNetwork)
    text = start.text if start else TextSettings.infer(data.training)
    check_each(
        data.training + data.validation + data.unlabelled, partial(check_limits, text, by_tokens)
    )
    check_each(data.training, partial(check_memory, text, settings, by_tokens))
    words = [] if by_tokens else [ParsedText(one, text).words for one in data.training]
    sentences = data.sentences(unlabelled, _tokens if by_tokens else partial(_words, text))
    vectors = build(source, sentences, dimension=settings.get("dimension"), seed=seed)
    categories = list(dict.fromkeys([*(start.categories if start else ()), *data.categories()]))
    vocabulary = frozenset(chain(start.vocabulary if start else (), *sentences))
    settings = settings | {"dimension": vectors.dimension}
    check_each(data.training, partial(check_memory, text, settings, by_tokens))  # at this width
    blank = Contents(model, preset, settings, text, vectors, vocabulary, categories, [])
    corpus: Corpus
    if by_tokens:
        corpus = PhraseCorpus(data.training, vectors, categories, settings["window"])
        blank = replace(blank, vocabulary=vocabulary | corpus.vocabulary)  # with joined Han words
    else:
        shares = settings["joined"], settings["emotion_free"]
        corpus = ClauseCorpus(data.training, words, vectors, categories, *shares)
    return blank, corpus, len(sentences) - len(data.training)


def _words(settings: TextSettings, text: Text) -> list[str]:
    return ParsedText(text, settings).spaced.split()


def _tokens(text: Text) -> list[str]:
    given = content_of(text)
    return (tokenize(given) if isinstance(given, str) else tokenize(given.text, given.segmented))[0]
