"""The textbook's recipes timed beside the lessons: `python -m benchmarks`."""
