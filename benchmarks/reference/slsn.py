"""The Symmetric Local Search Network (Cheng et al., COLING 2020)."""

import torch
import torch.nn.functional as F
from torch import Tensor

from benchmarks.reference.batch import Batch
from benchmarks.reference.clauses import ClauseNetwork, each_side, known_mean_loss, total_head_loss
from benchmarks.reference.layers import BiLSTM, Dense, SameSpeaker, Weights
from benchmarks.reference.network import SIDES, Outputs


class SLSN(ClauseNetwork):
    """`predict` gives, for SIDE in emotion and cause:

    SIDE           [clauses, 2]
    SIDE.partners  [clauses, 2k+1]: P(the clause at offset -k..k is this one's partner); zero
                   outside the document, and where P(SIDE) does not pass `gate`
    """

    def __init__(
        self,
        weights: Weights,
        *,
        radius: int = 2,
        anchored: bool = False,
        alpha: float = 0.6,
        beta: float = 0.8,
        eta: float = 5.0,
        gate: float = 0.5,
        teacher_forcing: bool = False,
        word_dropout: float = 0.0,
        clause_dropout: float = 0.0,
    ) -> None:
        super().__init__(weights)
        self.search = each_side(BiLSTM, weights, "search")
        self.partner = each_side(Dense, weights, "partner")
        self.speaker = each_side(SameSpeaker, weights, "speaker") if self.earlier_turns else None
        self.offsets = torch.arange(-radius, radius + 1)[:, None]
        self.anchored, self.teacher_forcing = anchored, teacher_forcing
        self.alpha, self.beta, self.eta, self.gate = alpha, beta, eta, gate
        self.word_dropout, self.clause_dropout = word_dropout, clause_dropout

    def forward(self, batch: Batch) -> Outputs:
        clauses = batch.clauses
        vectors, words = self.encode(batch, self.word_dropout, one_mask=False)
        states = {
            side: self.context[side](F.dropout(x, self.clause_dropout, self.training), clauses)
            for side, x in vectors.items()
        }
        outputs = self.head_losses(batch, words, states)
        for side, other in (SIDES, SIDES[::-1]):
            logits = self.label[side](states[side])
            anchors = (logits.softmax(1, self.dtype)[:, 1] > self.gate).nonzero()[:, 0]
            if self.training and self.teacher_forcing:
                anchors = batch.labels(side).nonzero()[:, 0]
            places = anchors + self.offsets  # [2k+1, anchors]
            inside = (places >= clauses.start[anchors]) & (places < clauses.stop[anchors])
            window = F.embedding(places * inside, states[other])
            own = states[side].index_select(0, anchors)
            if self.anchored:
                window = window * inside[..., None] + own * (self.offsets == 0)[..., None]
            else:
                shares = (window * own).sum(2).masked_fill(~inside, -torch.inf).softmax(0)
                window, outputs[f"{side}.attention"] = shares[..., None] * window, shares
            if self.speaker:
                window = window + self.speaker[side](batch.same_speaker(anchors, places))
            searched = self.search[side].rectangle(window)
            outputs[side] = logits
            outputs[f"{side}.anchors"], outputs[f"{side}.inside"] = anchors, inside
            outputs[f"{side}.partners"] = self.partner[side](searched)
        return outputs

    def loss(self, batch: Batch, outputs: Outputs) -> Tensor:
        total = total_head_loss(outputs)
        for side, share in zip(SIDES, (self.alpha, 1 - self.alpha), strict=True):
            logits, anchors = outputs[side], outputs[f"{side}.anchors"]
            own = F.cross_entropy(logits, batch.labels(side), logits.new_tensor([1, self.eta]))
            ends = anchors, anchors + self.offsets
            gold = batch.is_pair(*(ends if side == "emotion" else ends[::-1]))
            gold = gold.masked_fill(~outputs[f"{side}.inside"], -1)
            local = known_mean_loss(outputs[f"{side}.partners"].flatten(0, 1), gold.flatten())
            total = total + share * (self.beta * own + (1 - self.beta) * local)
        return total

    def probabilities(self, outputs: Outputs) -> Outputs:
        found = super().probabilities({name: x for name, x in outputs.items() if "." not in name})
        for side in SIDES:
            local = outputs[f"{side}.partners"].softmax(2)[..., 1] * outputs[f"{side}.inside"]
            partners = local.new_zeros(len(found[side]), len(self.offsets))
            found[f"{side}.partners"] = partners.index_copy(0, outputs[f"{side}.anchors"], local.T)
        return found
