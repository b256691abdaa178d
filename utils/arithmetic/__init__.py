"""Paper-sized NumPy versions of the course's algorithms, for lessons and exams alike."""

from utils.arithmetic.viterbi import forward, path_score, viterbi

__all__ = ["forward", "path_score", "viterbi"]
