"""Shared helpers of the dlnlp lessons. Import the parts you need: only some of them load Keras."""

import os

# TensorFlow reads these once, as it loads.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("KERAS_BACKEND", "tensorflow")
