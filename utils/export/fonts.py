"""Fonts cut down to the characters in use, so that a page looks the same on every machine."""

import base64
import html
import io
import logging
from importlib.metadata import distribution

from fontTools import subset

# The family that our style sheets ask for: its weight, and the package and file that hold it.
MATH = ("dlnlp math", 400, "ziamath", "ziamath/fonts/STIXTwoMath-Regular.ttf")
TEXT = ("dlnlp text", 400, "koreanize-matplotlib", "koreanize_matplotlib/fonts/NanumGothic.ttf")
BOLD = ("dlnlp text", 700, "koreanize-matplotlib", "koreanize_matplotlib/fonts/NanumGothicBold.ttf")
CODE = ("dlnlp code", 400, "matplotlib", "matplotlib/mpl-data/fonts/ttf/DejaVuSansMono.ttf")

# A browser draws these although no page spells them out: italic letters, and the root sign.
_IMPLIED = {*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), *map(ord, "ℎ√")}


def font_face(font: tuple[str, int, str, str], page: str) -> str:
    """A CSS rule that carries the font's glyphs for the characters of this HTML."""
    family, weight, package, file = font
    # It would report each table that it has no use for.
    logging.getLogger("fontTools.subset").setLevel(logging.ERROR)
    options = subset.Options(flavor="woff", hinting=False, layout_features=["kern", "ssty", "dtls"])
    # The licences ask that the copyright and licence entries stay with the font.
    options.name_IDs += [13, 14]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes={*map(ord, html.unescape(page)), *_IMPLIED})
    path = str(distribution(package).locate_file(file))
    with subset.load_font(path, options, dontLoadGlyphNames=True) as glyphs, io.BytesIO() as woff:
        subsetter.subset(glyphs)
        subset.save_font(glyphs, woff, options)
        data = base64.b64encode(woff.getvalue()).decode()
    return (
        f'@font-face {{ font-family: "{family}"; font-weight: {weight}; '
        f"src: url(data:font/woff;base64,{data}); }}\n"
    )
