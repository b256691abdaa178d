"""The kinds of calculation, by name, in the order of their lessons."""

from utils.exam.problems import (
    attention,
    bert,
    bleu,
    classification,
    convolution,
    recurrent,
    subwords,
    tagging,
    transformer,
)

_MODULES = (
    classification,
    recurrent,
    convolution,
    tagging,
    subwords,
    bleu,
    attention,
    transformer,
    bert,
)
_ALL = [kind for module in _MODULES for kind in module.KINDS]
KINDS = {kind.name: kind for kind in sorted(_ALL, key=lambda kind: kind.lesson)}
