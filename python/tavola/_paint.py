"""Pixels from Tavola's own SVG, which has only five kinds of element."""

from functools import cache
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

# Pillow does not smooth the edges of shapes, so they are drawn larger and then reduced.
ZOOM = 3


def paint(svg: str) -> NDArray[np.uint8]:
    root = ElementTree.fromstring(svg)
    paper, *figures = root
    image = Image.new("RGB", (round(_length(root, "width")), round(_length(root, "height"))), paper.attrib["fill"])
    pen = ImageDraw.Draw(image)
    for figure in figures:
        _draw(pen, figure)
    return np.array(image.reduce(ZOOM))


def _draw(pen: ImageDraw.ImageDraw, figure: ElementTree.Element) -> None:
    fill = None if figure.attrib["fill"] == "none" else figure.attrib["fill"]
    stroke, width = figure.get("stroke"), round(_length(figure, "stroke-width"))
    match figure.tag.rpartition("}")[2]:
        case "circle":
            x, y, radius = _length(figure, "cx"), _length(figure, "cy"), _length(figure, "r") + width / 2
            pen.ellipse((x - radius, y - radius, x + radius - 1, y + radius - 1), fill, stroke, width)
        case "text":
            font = _font(_length(figure, "font-size"))
            pen.text((_length(figure, "x"), _length(figure, "y")), figure.text or "", fill, font, anchor="ms")
        case "polygon" | "polyline" as kind:
            numbers = [ZOOM * float(number) for number in figure.attrib["points"].replace(",", " ").split()]
            if fill:
                pen.polygon(numbers, fill)
            if stroke:
                pen.line(numbers + numbers[:4] if kind == "polygon" else numbers, stroke, width, joint="curve")
        case kind:
            raise NotImplementedError(f"a picture has the element <{kind}>")


def _length(element: ElementTree.Element, name: str) -> float:
    return ZOOM * float(element.get(name, 0))


@cache
def _font(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own, so that pictures do not depend on the machine's fonts."""
    return ImageFont.load_default(size)
