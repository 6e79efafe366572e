"""Step one of the two-step family (Xia and Ding, ACL 2019): emotion and cause clauses."""

import torch
import torch.nn.functional as F
from torch import Tensor

from benchmarks.reference.batch import Batch
from benchmarks.reference.clauses import ClauseNetwork, total_head_loss
from benchmarks.reference.layers import Weights
from benchmarks.reference.network import SIDES, Outputs

ORDERS = {"indep": SIDES, "inter-ec": SIDES, "inter-ce": SIDES[::-1]}


class StepOne(ClauseNetwork):
    """`predict` gives `emotion` and `cause` [clauses, 2]."""

    def __init__(
        self,
        weights: Weights,
        *,
        wiring: str = "indep",
        class_weights: tuple[float, float] = (1.0, 1.0),
        l2: float = 1e-5,
        word_dropout: float = 0.0,
    ) -> None:
        super().__init__(weights)
        self.order, self.linked = ORDERS[wiring], wiring != "indep"
        self.class_weights, self.l2, self.word_dropout = class_weights, l2, word_dropout

    def forward(self, batch: Batch) -> Outputs:
        vectors, words = self.encode(batch, self.word_dropout, one_mask=True)
        states, outputs = {}, {}
        for side in self.order:
            x = vectors[side]
            if self.linked and outputs:
                x = torch.cat([x, outputs[self.order[0]].softmax(1, x.dtype)], 1)
            states[side] = self.context[side](x, batch.clauses)
            outputs[side] = self.label[side](states[side])
        return outputs | self.head_losses(batch, words, states)

    def loss(self, batch: Batch, outputs: Outputs) -> Tensor:
        total = total_head_loss(outputs)
        for side in SIDES:
            logits = outputs[side]
            weight = logits.new_tensor(self.class_weights)
            entropy = F.cross_entropy(logits, batch.labels(side), weight, reduction="sum")
            total = total + entropy / len(logits) + self.l2 * self.label[side].half_square_norm()
        return total
