"""Pixels from SVG."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from resvg_py import svg_to_bytes

# resvg takes `sans-serif` for one fixed family, and leaves text out where that is not installed.
FONTS = 'text { font-family: Arial, Helvetica, "Liberation Sans", "DejaVu Sans", "Noto Sans", FreeSans, sans-serif }'


def paint(svg: str) -> NDArray[np.uint8]:
    png = svg_to_bytes(svg, style_sheet=FONTS)
    return np.array(Image.open(BytesIO(png)).convert("RGB"))
