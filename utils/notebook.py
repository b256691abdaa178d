"""The first cell of every lesson."""

import os

import numpy as np

from utils import display, settings


def start(load_keras: bool = True) -> int:
    """Check the settings, prepare plots and printing, load Keras quietly, and return the seed."""
    size, seed = settings.size(), settings.seed()
    settings.own_data_folder()
    display.use_course_style()
    np.set_printoptions(precision=3, suppress=True, linewidth=100, legacy="1.25")
    if load_keras:
        load_keras_quietly(seed)
    print(f"크기: {size}, 시드: {seed}")
    return seed


def load_keras_quietly(seed: int) -> None:
    # TensorFlow's C++ start-up notices ignore the log level and go straight to descriptor 2.
    stderr = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        import keras
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
    keras.utils.set_random_seed(seed)
