"""The pieces that networks are made of. Each calls a kernel and records its backward pass."""

from ecpe_fast.layers.attention import question_attention, window_attention
from ecpe_fast.layers.dense import Dense, HeadwiseDense, ScaleShift
from ecpe_fast.layers.encoder import ClauseEncoder, Words, WordsAsVectors
from ecpe_fast.layers.initial import GLOROT, PYTORCH, normal
from ecpe_fast.layers.lstm import BiLSTM
from ecpe_fast.layers.parameters import Parameters
from ecpe_fast.layers.pooling import AttentionPooling
from ecpe_fast.layers.rows import Pick, Rows, add, concatenate, dropout, gather, take
from ecpe_fast.layers.softmax import cross_entropy, softmax
from ecpe_fast.layers.tape import Run, Tape

__all__ = [
    "GLOROT",
    "PYTORCH",
    "AttentionPooling",
    "BiLSTM",
    "ClauseEncoder",
    "Dense",
    "HeadwiseDense",
    "Parameters",
    "Pick",
    "Rows",
    "Run",
    "ScaleShift",
    "Tape",
    "Words",
    "WordsAsVectors",
    "add",
    "concatenate",
    "cross_entropy",
    "dropout",
    "gather",
    "normal",
    "question_attention",
    "softmax",
    "take",
    "window_attention",
]
