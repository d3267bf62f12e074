"""The one search, for strokes and pictures: the cheapest way to cover lines of ink with glyphs.

Every span that could be a glyph is drawn and shown to the model. It costs its doubt, and what its
size and its cuts hold against it. Whole pieces are tried first, and only where they read badly is
the ink itself cut.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from inkling.arrays import Floats, Indices
from inkling.ink.marks import draw
from inkling.ink.style import InkStyle
from inkling.reading import cuts
from inkling.reading.cuts import LOWEST_GLYPH, Span, Stretch
from inkling.reading.judging import MOST_ODDNESS, Judge, Verdict
from inkling.reading.lines import SHORTEST, SPECK, Line, is_straight
from inkling.steps import Steps
from inkling.steps import stretch as part_of

IMAGES_PER_CALL = 128
UPRIGHT = 0.7  # the share of a line's slant that is taken out
WIDEST_ASPECT = 0.9  # wider spans are squeezed to this
FLATTEST_LINE = 0.6
MOST_CUT_SPANS = 30_000

# In heights of the line:
FULL_HEIGHT = 0.7
NARROWEST_PAIR = 0.55
USUAL_WIDTH = 0.9

# Costs, in the units of a shape's strangeness:
GLYPH_COST = 0.1
HESITATION_COST = 2.5
SHORTNESS_COST = 1.0
STUB_COST = 3.0  # any short, straight bit of ink would pass for a 1
TAIL_COST = 1.5  # so would a tail that is cut off, however it leans
WIDTH_COST = 1.0
LEAVING_COST = 0.3
LEAVING_WIDE_COST, LEAVING_TALL_COST = 0.6, 7.0
WORTH_CUTTING = 1.0
PLAUSIBLE = 1.6
TEMPERATURE = 0.25  # a reading that costs this much more is e times less likely


class Choice(NamedTuple):
    span: Span
    verdict: Verdict | None  # None if the ink is not read
    cost: float
    certainty: float = 1.0  # the share of all the readings that have this glyph here


@dataclass
class Search:
    points: Floats
    drawn: bool
    judge: Judge
    style: InkStyle
    side: int

    def read(self, lines: Sequence[Line], cut: bool) -> Steps[list[list[Choice]]]:
        """Each line's glyphs and unread ink, from left to right."""
        stretches = [one for line in lines for one in cuts.stretches(self.points, line)]
        graphs = [cuts.between_pieces(self.points, one) for one in stretches]
        covers = yield from part_of(self._cover(stretches, graphs, False), 0, 0.4)

        parts = [
            (one, *part)
            for one, cover in zip(stretches, covers, strict=True)
            for part in self._parts(one, cover)
        ]
        doubtful, graphs, room = [], [], MOST_CUT_SPANS * cut
        for number, (_, _, again) in enumerate(parts):
            if again and room > 0 and not cuts.is_tangle(self.points, again):
                doubtful.append(number)
                graphs.append(cuts.through_pieces(self.points, again, self.drawn))
                room -= len(graphs[-1])
                yield 0.4
        retried = self._cover([parts[number][0] for number in doubtful], graphs, True)
        better = dict(zip(doubtful, (yield from part_of(retried, 0.4, 1)), strict=True))

        read: dict[Line, list[Choice]] = {line: [] for line in lines}
        for number, (one, choices, _) in enumerate(parts):
            other = better.get(number, choices)
            read[one.line] += other if self._gains(other, choices) else choices
        return list(read.values())

    def _gains(self, parted: list[Choice], whole: list[Choice]) -> bool:
        """A pen is mostly lifted between glyphs, so its ink is cut only for a plain gain."""
        if not self.drawn:
            return True
        good = [one.cost - one.span.toll < PLAUSIBLE for one in parted if one.verdict]
        [first, *others] = whole
        if first.verdict and not others:
            return all(good) and first.verdict.oddness > MOST_ODDNESS
        return any(good)

    def _parts(
        self, stretch: Stretch, cover: list[Choice]
    ) -> list[tuple[list[Choice], Stretch | None]]:
        """A cover in runs, each with its ink if that is worth cutting."""
        sizes = [np.ptp(self.points[one.span.rows], axis=0) / stretch.line.height for one in cover]
        poor = [
            (one.verdict is not None or height > LOWEST_GLYPH)
            and width > NARROWEST_PAIR * min(height, 1)
            and one.cost - one.span.toll > WORTH_CUTTING
            for one, (width, height) in zip(cover, sizes, strict=True)
        ]
        # A part of a poor span may belong to the neighbour that it overlaps.
        again = list(poor)
        for at in range(1, len(cover)):
            if stretch.gaps[cover[at].span.start] < cuts.TOUCHING and (poor[at - 1] or poor[at]):
                again[at - 1] = again[at] = True
        parts = []
        for is_again, run in groupby(zip(again, cover, strict=True), key=lambda pair: pair[0]):
            choices = [choice for _, choice in run]
            own = slice(choices[0].span.start, choices[-1].span.stop)
            ink = Stretch(stretch.line, stretch.pieces[own], stretch.gaps[own])
            parts.append((choices, ink if is_again else None))
        return parts

    def _cover(
        self, stretches: Sequence[Stretch], graphs: Sequence[list[Span]], hasty: bool
    ) -> Steps[list[list[Choice]]]:
        options: list[list[Choice]] = [[] for _ in graphs]
        waiting = []
        for number, (stretch, spans) in enumerate(zip(stretches, graphs, strict=True)):
            upright = np.array([[1, 0], [UPRIGHT * stretch.line.slant, 1]], np.float32)
            rows = [span.rows for span in spans]
            paths = self.points[np.concatenate(rows)] @ upright
            ends = np.cumsum([0, *map(len, rows)])
            sizes = np.maximum.reduceat(paths, ends[:-1]) - np.minimum.reduceat(paths, ends[:-1])
            for span, own, (width, height) in zip(
                spans,
                np.split(paths, ends[1:-1]),
                (sizes / stretch.line.height).tolist(),
                strict=True,
            ):
                if span.is_link:
                    options[number].append(Choice(span, None, span.toll))
                    continue
                if height < SHORTEST:
                    cost = LEAVING_COST * min(max(width, height) / SPECK, 1)
                    cost += LEAVING_WIDE_COST * width + LEAVING_TALL_COST * max(
                        height, width * height / 0.6
                    )
                    options[number].append(Choice(span, None, span.toll + cost))
                if height >= LOWEST_GLYPH:
                    own[:, 0] *= min(1, WIDEST_ASPECT * height / (width or 1))
                    waiting.append((number, span, own, width, height))

        for start in range(0, len(waiting), IMAGES_PER_CALL):
            batch = waiting[start : start + IMAGES_PER_CALL]
            verdicts = self.judge(draw([one[2] for one in batch], self.style, self.side), hasty)
            for (number, span, own, width, height), verdict in zip(batch, verdicts, strict=True):
                cost = span.toll + _cost(verdict, width, height)
                if hasty and verdict.strangeness < 1 and width > FLATTEST_LINE * height:
                    cost += TAIL_COST * is_straight(own, 0.15)
                options[number].append(Choice(span, verdict, cost))
            yield start / len(waiting)
        return [self._cheapest(some) for some in options]

    def _cheapest(self, options: list[Choice]) -> list[Choice]:
        """The best path, and how much of all the paths' weight agrees with each of its glyphs."""
        if len(options) == 1:
            return options
        options.sort(key=lambda option: option.span.start)
        last = max(option.span.stop for option in options)
        best: dict[int, tuple[float, Choice | None]] = {0: (0.0, None)}
        forward: dict[int, float] = defaultdict(lambda: -math.inf, {0: 0.0})
        backward: dict[int, float] = defaultdict(lambda: -math.inf, {last: 0.0})
        for option in options:
            start, stop = option.span[:2]
            total = best[start][0] + option.cost
            if total < best.get(stop, (math.inf,))[0]:
                best[stop] = total, option
            forward[stop] = np.logaddexp(forward[stop], forward[start] - option.cost / TEMPERATURE)
        for option in reversed(options):
            start, stop = option.span[:2]
            onward = backward[stop] - option.cost / TEMPERATURE
            backward[start] = np.logaddexp(backward[start], onward)

        def weight(option: Choice) -> float:
            around = forward[option.span.start] + backward[option.span.stop] - forward[last]
            return math.exp(around - option.cost / TEMPERATURE)

        likely = [(one, share) for one in options if (share := weight(one)) > 1e-3]
        path, at = [], last
        while chosen := best[at][1]:
            agreeing = sum(share for one, share in likely if _agree(one, chosen))
            path.append(chosen._replace(certainty=min(agreeing, 1)))
            at = chosen.span.start
        return path[::-1]


def _cost(verdict: Verdict, width: float, height: float) -> float:
    misfit = verdict.strangeness + HESITATION_COST * verdict.hesitation**0.5
    # Ink that is as wide as three glyphs must not get off with the misfit of one.
    cost: float = GLYPH_COST + misfit * max(2 * width / USUAL_WIDTH - 1, 1)
    cost += WIDTH_COST * max(0, width - USUAL_WIDTH)
    thinness = max(0, 1 - width / height / NARROWEST_PAIR)
    return cost + (SHORTNESS_COST + STUB_COST * thinness) * max(0, FULL_HEIGHT - height)


def _agree(one: Choice, other: Choice) -> bool:
    """Whether both read most of the same ink in the same way."""
    answers = [choice.verdict and choice.verdict.answer for choice in (one, other)]
    if one is other or answers[0] != answers[1]:
        return one is other
    return _shared(one.span.rows, other.span.rows) > 0.6


def _shared(rows: Indices, others: Indices) -> float:
    return len(set(rows.tolist()) & set(others.tolist())) / max(len(rows), len(others))
