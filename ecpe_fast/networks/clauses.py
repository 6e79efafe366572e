"""What the networks that answer in clauses share."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers import BiLSTM, ClauseEncoder, Dense, Parameters, Run, dropout, softmax
from ecpe_fast.networks.batches import Batch, Labels, States
from ecpe_fast.networks.categories import Categoriser
from ecpe_fast.networks.cause_spans import SpanFinder
from ecpe_fast.networks.network import Network, NetworkSettings
from ecpe_fast.networks.speakers import TurnTaking
from ecpe_fast.settings import About


class ClauseSettings(NetworkSettings, total=False):
    shared_encoder: Annotated[
        bool, About("one clause encoder for emotions and causes", predicts=True)
    ]
    clause_dropout: Annotated[float, About("dropout on the clause vectors", 0, 0.99)]
    speakers: Annotated[
        bool, About("conversations: see which turns have the same speaker", predicts=True)
    ]
    category_context: Annotated[
        bool, About("conversations: the category sees the turns around it", predicts=True)
    ]


@dataclass(slots=True)
class Evidence:
    """A network's probabilities for a batch.

    `pairs` is a band, [clauses, 2 * reach + 1]: the score of clause i as the emotion and clause
    i + j - reach as its cause stands at [i, j]. It is zero where no pair was considered.
    """

    emotion: Floats  # [clauses]
    cause: Floats  # [clauses]
    pairs: Floats
    candidates: Floats | None = None  # a band: above zero where a first step proposed the pair


class ClauseNetwork(Network):
    reach: int = 0  # the most clauses from an emotion to a cause that it finds
    categoriser: Categoriser | None = None
    span_finder: SpanFinder | None = None

    @abstractmethod
    def predict(
        self, batch: Batch, run: Run, decoding: str, floor: float
    ) -> tuple[Evidence, States]:
        """Pairs that score `floor` or less may be left at zero."""

    def add_categoriser(self, settings: ClauseSettings, categories: int) -> None:
        """It trains along with the first stage, whose loss must add `category_loss`."""
        if not categories:
            return
        state_width = 2 * settings["hidden"] if settings["category_context"] else 0
        parameters = self.stages[0].parameters
        self.categoriser = Categoriser(
            parameters, settings["dimension"], categories, state_width, settings["speakers"]
        )
        self.word_layers = [*self.word_layers, self.categoriser.word_layer]

    def category_loss(self, batch: Batch, h: States, labels: Labels, run: Run) -> float:
        return self.categoriser.loss(batch, h.emotion, labels, run) if self.categoriser else 0


class Encoders:
    """Clause vectors for emotions and for causes, from an encoder each or from one."""

    def __init__(self, parameters: Parameters, settings: ClauseSettings, one_mask: bool) -> None:
        names = ["encoder"] if settings["shared_encoder"] else ["emotion.encoder", "cause.encoder"]
        sizes = settings["dimension"], settings["hidden"]
        self.encoders = [ClauseEncoder(parameters, name, *sizes) for name in names]
        self.word_layers = [encoder.lstm.input for encoder in self.encoders]
        self.word_dropout = settings["word_dropout"]
        self.clause_dropout = settings["clause_dropout"]
        self.one_mask = one_mask
        self.turns = TurnTaking(parameters, 2 * sizes[1]) if settings["speakers"] else None

    def __call__(self, batch: Batch, run: Run) -> tuple[Floats, Floats, Floats]:
        """The vectors for emotions and for causes, and the word states that the latter pool."""
        vectors: list[Floats] = []
        for encoder in self.encoders:
            if not (vectors and self.one_mask):
                words = batch.words.dropped(self.word_dropout, run)
            r = encoder.lstm(words, batch.clauses, run)
            s = encoder.pool(r, batch.clauses, run)
            vectors.append(self.turns(s, batch, run) if self.turns else s)
        rate = self.clause_dropout
        return dropout(vectors[0], rate, run), dropout(vectors[-1], rate, run), r


class Classified(NamedTuple):
    states: Floats  # [clauses, 2 * hidden]
    logits: Floats  # [clauses, 2]
    probabilities: Floats  # [clauses, 2]; class 1 is "is an emotion" or "is a cause"
    positive: Floats  # [clauses]: the probability of class 1

    def above(self, threshold: float) -> Ints:
        return _native.rows_above(self.positive, threshold)


class ClauseClassifier:
    """A clause-level BiLSTM and a softmax layer."""

    def __init__(self, parameters: Parameters, side: str, inputs: int, hidden: int) -> None:
        self.context = BiLSTM(parameters, f"{side}.context", inputs, hidden)
        self.label = Dense.head(parameters, f"{side}.label", 2 * hidden, 2)

    def __call__(self, clauses: Floats, documents: Ints, run: Run) -> Classified:
        states = self.context(clauses, documents, run)
        logits = self.label(states, run)
        probabilities = softmax(logits, run)
        return Classified(states, logits, probabilities, probabilities[:, 1])
