"""The first cell of every lesson."""

import numpy as np

from utils import display, settings


def start() -> int:
    """Check the settings, prepare plots and printing, and return the seed.

    It runs before `import keras`, because importing `utils` is what silences TensorFlow's log.
    """
    size, seed = settings.size(), settings.seed()
    settings.own_data_folder()
    display.use_course_style()
    np.set_printoptions(precision=3, suppress=True, linewidth=100, legacy="1.25")
    print(f"크기: {size}, 시드: {seed}")
    return seed
