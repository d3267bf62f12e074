"""What stands between the digits: points, commas, minus signs and spaces, by shape and place."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inkling.arrays import Floats, Indices, Mask
from inkling.reading.lines import SHORTEST, SPECK, Line, boxes_of, is_straight, lean_of

# In heights of the line:
DOT = 0.11
LARGEST_POINT = 0.3
SHORTEST_COMMA, LONGEST_COMMA = 0.16, 0.65
LOW = 0.62  # down its neighbours, from where a mark is on the baseline
MINUS_BAND = (0.25, 0.8)
LEEWAYS = {"-": 0.18, ",": 0.4}  # from a straight line
REACH = 1.0  # from a sign to its number
NARROWEST_CELL = 0.45  # a 1 takes up this much of a line, however thin it is
WIDER_BY, WIDER_TIMES = 0.55, 2.0
SLASH = 0.22  # its lean beyond its neighbours', plus the share by which it is taller


class Sign(NamedTuple):
    text: str  # empty for a dot that is off the baseline
    rows: Indices
    left: float
    right: float


def take_signs(points: Floats, line: Line) -> tuple[Line, list[Sign]]:
    """The line without its signs and specks, and the signs."""
    left, top, right, bottom = boxes_of(points, line.pieces) / np.float32(line.height)
    tall = np.flatnonzero(bottom - top >= min(SHORTEST, (bottom - top).max()))
    pieces, signs, dots = [], [], []
    for at, rows in enumerate(line.pieces):
        width, height = right[at] - left[at], bottom[at] - top[at]
        text = None
        others = tall[tall != at]
        if height <= LONGEST_COMMA and len(others):
            apart = np.maximum(left[others] - right[at], left[at] - right[others])
            beside = others[np.argsort(apart)[:2]]
            roof, floor = top[beside].mean(), bottom[beside].mean()
            depths = (np.array([top[at], bottom[at]]) - roof) / (floor - roof)
            neighbours = [points[line.pieces[other]] for other in beside]
            if _stands_clear(points[rows], neighbours, line):
                text = _by_shape(width, height, *depths.tolist())
            # Small or flat zeros stand in the same places.
            if text in LEEWAYS and max(width, height) > SPECK:
                text = text if is_straight(points[rows], LEEWAYS[text]) else None
        if text is not None:
            signs.append(Sign(text, rows, left[at] * line.height, right[at] * line.height))
        elif max(width, height) < DOT and len(others):
            dots.append(rows)
        else:
            pieces.append(rows)
    if not pieces:
        return line, []
    # One dot inside the writing is an accident; more are eyes, or a dotted line.
    ink = points[np.concatenate(pieces)]
    low, high = ink.min(axis=0), ink.max(axis=0)
    dots = [rows for rows in dots if ((low < points[rows[0]]) & (points[rows[0]] < high)).all()]
    return replace(line, pieces=pieces + dots * (len(dots) > 1)), signs


def _stands_clear(mark: Floats, neighbours: Sequence[Floats], line: Line) -> bool:
    """Whether a mark is beside its neighbours, and neither a limb of one nor inside it."""
    shear = np.array([1, line.slant], np.float32)
    middle = float((mark @ shear).mean())
    for other in neighbours:
        level = other[np.abs(other[:, 1] - mark[:, 1].mean()) < SPECK * line.height] @ shear
        if len(level) and level.min() < middle < level.max():
            return False
        offsets = other[:: len(other) // 200 + 1, None] - mark[:: len(mark) // 20 + 1]
        if np.abs(offsets).max(axis=2).min() < 0.04 * line.height:
            return False
    return True


def _by_shape(width: float, height: float, top: float, bottom: float) -> str | None:
    """`top` and `bottom` are 0 at the top of the mark's neighbours and 1 at their bottom."""
    is_flat = width >= max(2 * height, SPECK * 0.8)
    if is_flat:
        return "-" if MINUS_BAND[0] < (top + bottom) / 2 < MINUS_BAND[1] and width < 1.5 else None
    if top > 1.3:
        return None
    if top >= LOW and height >= max(SHORTEST_COMMA, 1.1 * width):
        return "," if bottom > 0.95 else None
    if top >= LOW and max(width, height) < LARGEST_POINT:
        return "."
    return "" if max(width, height) < DOT and top > MINUS_BAND[0] else None


def punctuate(spans: Floats, signs: list[Sign], height: float) -> tuple[list[str], list[Indices]]:
    """The text before each glyph, and the signs that mean nothing where they are.

    `spans` is each glyph's left and right.
    """
    middles = spans.mean(axis=1)
    by_gap: list[list[Sign]] = [[] for _ in range(len(spans) + 1)]
    for sign in sorted(signs, key=lambda sign: sign.left):
        by_gap[np.searchsorted(middles, (sign.left + sign.right) / 2)].append(sign)

    halves = np.maximum(spans[:, 1] - middles, NARROWEST_CELL * height / 2)
    gaps = []
    for at, own in enumerate(by_gap[1:-1]):  # a sign fills a part of its gap
        ends = [middles[at] + halves[at], *(sign.right for sign in own)]
        starts = [*(sign.left for sign in own), middles[at + 1] - halves[at + 1]]
        gaps.append(max(np.subtract(starts, ends)) / height)
    spaces = [True, *wide_gaps(np.array(gaps))]

    texts, unread = [], [sign.rows for sign in by_gap[-1] if _is_more_than_a_speck(sign)]
    for at, own in enumerate(by_gap[:-1]):
        text = ""
        before, after = spans[at - 1, 1] if at else -np.inf, spans[at, 0]
        for number, sign in enumerate(own):
            behind = sign.left - before
            ahead = (own[number + 1].left if number + 1 < len(own) else after) - sign.right
            leads = ahead < REACH * height and behind > 2 * ahead + WIDER_BY * height / 2
            if sign.text == "-" and leads and not text.strip():
                text = " -"
            elif sign.text in (".", ",") and not text and at and not (leads and spaces[at]):
                text = sign.text + " " * bool(spaces[at])
            elif sign.text == "." and leads and (len(spans) > 1 or text) and text in ("", " -"):
                text = (text or " ") + "."
            elif _is_more_than_a_speck(sign) or (ahead < REACH * height and (at or sign.text)):
                unread.append(sign.rows)
        text = text or " " * bool(spaces[at])
        texts.append(text if at else text.lstrip())
    return texts, unread


def _is_more_than_a_speck(sign: Sign) -> bool:
    return sign.text in ("-", ",")


def wide_gaps(gaps: Floats) -> list[bool]:
    """Which are clearly wider than the rest. They are in heights of the line."""
    ranked = np.sort(gaps)
    for count in range(1, len(ranked)):
        narrow, wide = max(float(ranked[count - 1]), 0), float(ranked[count])
        # One tight pair among evenly spaced digits doesn't make all the others numbers.
        is_odd_pair = count == 1 and len(ranked) > 4
        if wide >= max(narrow + WIDER_BY, WIDER_TIMES * narrow) and not is_odd_pair:
            return [bool(gap >= wide) for gap in gaps]
    return [False] * len(gaps)


def slashes(points: Floats, glyphs: Sequence[Indices], boxes: Floats) -> Mask:
    """Which glyphs are straight lines between two others, that lean more or stand taller."""
    found = np.zeros(len(glyphs), bool)
    heights = boxes[3] - boxes[1]
    for at in range(1, len(glyphs) - 1):
        if is_straight(points[glyphs[at]]):
            before, own, after = (lean_of(points[rows]) for rows in glyphs[at - 1 : at + 2])
            taller = heights[at] / max(heights[at - 1], heights[at + 1])
            found[at] = own > 0.15 and own - (before + after) / 2 + max(taller - 1, 0) > SLASH
    return found
