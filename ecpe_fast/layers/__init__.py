"""The pieces that networks are made of. Each calls a kernel and records its backward pass."""

from ecpe_fast.layers.activations import relu, tanh
from ecpe_fast.layers.attention import anchored_window, question_attention, window_attention
from ecpe_fast.layers.dense import Dense, HeadwiseDense, ScaleShift
from ecpe_fast.layers.embedding import Embedding
from ecpe_fast.layers.initial import GLOROT, PYTORCH
from ecpe_fast.layers.lstm import BiLSTM
from ecpe_fast.layers.parameters import Parameters
from ecpe_fast.layers.pooling import AttentionPooling, ClauseEncoder
from ecpe_fast.layers.rows import Lookup, Pick, add, concatenate, dropout, gather, take, take_sum
from ecpe_fast.layers.softmax import cross_entropy, softmax
from ecpe_fast.layers.spans import SPAN_LOGITS, span_cross_entropy
from ecpe_fast.layers.tape import Notes, Run, Tape
from ecpe_fast.layers.words import Words, WordsAsVectors

__all__ = [
    "GLOROT",
    "PYTORCH",
    "SPAN_LOGITS",
    "AttentionPooling",
    "BiLSTM",
    "ClauseEncoder",
    "Dense",
    "Embedding",
    "HeadwiseDense",
    "Lookup",
    "Notes",
    "Parameters",
    "Pick",
    "Run",
    "ScaleShift",
    "Tape",
    "Words",
    "WordsAsVectors",
    "add",
    "anchored_window",
    "concatenate",
    "cross_entropy",
    "dropout",
    "gather",
    "question_attention",
    "relu",
    "softmax",
    "span_cross_entropy",
    "take",
    "take_sum",
    "tanh",
    "window_attention",
]
