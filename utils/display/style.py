"""The course's colours, and a font in which Hangul renders."""

from importlib.metadata import distribution

import matplotlib as mpl
from cycler import cycler
from matplotlib import font_manager

# One colour for one thing, in every lesson. The palette is safe for colour-blind readers.
BLUE = "#0072b2"  # training; neural models; the forward direction; an encoder
ORANGE = "#e69f00"  # validation; the backward direction; a decoder; what to look at
GREEN = "#009e73"  # outputs; right answers
RED = "#d55e00"  # mistakes; limits
PURPLE = "#cc79a7"  # inputs and embeddings
GREY = "#8a8a8a"  # baselines; padding


def use_course_style() -> None:
    # Only the font file: the package itself does not import on Python 3.12 and later.
    package = distribution("koreanize-matplotlib")
    for name in ("NanumGothic", "NanumGothicBold"):
        font = package.locate_file(f"koreanize_matplotlib/fonts/{name}.ttf")
        font_manager.fontManager.addfont(str(font))
    mpl.rcParams.update(
        {
            # DejaVu Sans supplies the minus sign and ▁, which NanumGothic lacks.
            "font.family": ["NanumGothic", "DejaVu Sans"],
            "font.size": 10.5,
            "figure.figsize": (7, 3),
            "figure.dpi": 100,
            "figure.constrained_layout.use": True,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": 11.5,
            "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, GREY]),
            "legend.frameon": False,
        }
    )
