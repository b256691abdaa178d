"""Paper-sized NumPy versions of the course's algorithms, for lessons and exams alike."""

from utils.arithmetic.attention import positional_encoding, softmax
from utils.arithmetic.convolution import convolve, output_size, pool
from utils.arithmetic.viterbi import forward, path_score, viterbi

__all__ = [
    "convolve",
    "forward",
    "output_size",
    "path_score",
    "pool",
    "positional_encoding",
    "softmax",
    "viterbi",
]
