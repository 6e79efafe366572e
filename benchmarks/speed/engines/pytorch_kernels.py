"""The PyTorch operators that do what each of our kernels does, in fp32."""

from collections.abc import Callable

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from benchmarks.speed.engines.kernel_cases import RADIUS, Call, Case, KernelEngine
from benchmarks.speed.engines.pytorch import set_up_torch

# Each of the functions below gives an operator, and its inputs in the layout that suits it.
Prepared = tuple[Callable[..., Tensor], list[np.ndarray]]


def lstm(case: Case) -> Prepared:
    x, weight, bias, recurrent = case.inputs
    zeros = torch.zeros(2, case.sequences, recurrent.shape[1])
    inputs = [x.reshape(case.sequences, case.length, -1)]
    for w, b, r in zip(np.hsplit(weight, 2), np.hsplit(bias, 2), recurrent, strict=True):
        inputs += [w.T, r.T, b, np.zeros_like(b)]

    def operator(x: Tensor, *weights: Tensor) -> Tensor:
        training = torch.is_grad_enabled()
        return torch.lstm(x, (zeros, zeros), weights, True, 1, 0.0, training, True, True)[0]

    return operator, inputs


def attention_pool(case: Case) -> Prepared:
    def operator(x: Tensor, weight: Tensor, bias: Tensor, query: Tensor) -> Tensor:
        shares = (torch.addmm(bias, x, weight).tanh_() @ query).view(-1, 1, case.length).softmax(2)
        return torch.bmm(shares, x.view(case.sequences, case.length, -1))

    return operator, case.inputs


def window_attention(case: Case) -> Prepared:
    anchors = torch.from_numpy(case.anchors)
    places = anchors[:, None] + torch.arange(-RADIUS, RADIUS + 1)
    inside = places // case.length == anchors[:, None] // case.length
    places, mask = places * inside, torch.where(inside, 0, -torch.inf)[..., None]

    def operator(queries: Tensor, keys: Tensor) -> Tensor:
        window = F.embedding(places, keys)
        scores = torch.baddbmm(mask, window, queries.index_select(0, anchors)[..., None])
        return scores.softmax(1) * window

    return operator, case.inputs


def question_attention(case: Case) -> Prepared:
    def operator(queries: Tensor, keys: Tensor) -> Tensor:
        return F.scaled_dot_product_attention(queries, keys, keys)

    width = case.inputs[1].shape[1]
    return operator, [array.reshape(case.sequences, 1, -1, width) for array in case.inputs]


def softmax(case: Case) -> Prepared:
    return lambda logits: logits.softmax(1), case.inputs


OPERATORS = {
    prepare.__name__: prepare
    for prepare in (lstm, attention_pool, window_attention, question_attention, softmax)
}


class Kernels(KernelEngine):
    def calls_of(self, case: Case) -> tuple[Call, Call]:
        set_up_torch(self.threads)
        operator, arrays = OPERATORS[case.kernel](case)
        inputs = [torch.tensor(np.ascontiguousarray(one), requires_grad=True) for one in arrays]
        constants = [one.detach() for one in inputs]
        d_output = torch.from_numpy(case.d_output).view(operator(*constants).shape)

        def forward() -> list:
            with torch.inference_mode():
                return [operator(*constants)]

        return forward, lambda: torch.autograd.grad(operator(*inputs), inputs, d_output)
