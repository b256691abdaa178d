"""Shared helpers of the dlnlp lessons. Import the parts you need: only some of them load Keras."""

import os
import platform

# TensorFlow reads these once, as it loads.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("KERAS_BACKEND", "tensorflow")
if platform.machine().lower() in ("x86_64", "amd64"):
    # Left off by default on many AMD processors, where it speeds up training as well.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
