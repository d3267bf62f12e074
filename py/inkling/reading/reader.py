"""From a drawing or a picture to text: the glyphs, their classes, and how sure each is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from inkling.arrays import Floats, Indices, Pixels
from inkling.ink import strokes
from inkling.ink.lessons import Lessons
from inkling.ink.marks import Box, Ink, draw
from inkling.reading import lines, signs
from inkling.reading.cuts import TOUCHING
from inkling.reading.judging import MOST_ODDNESS, Classifier, Judge, Verdict
from inkling.reading.lines import SPECK, Layout, Line
from inkling.reading.looks import clutter, look_closely
from inkling.reading.search import Choice, Search
from inkling.steps import Steps, finish, stretch

LEAST_CERTAINTY = 0.8  # of a glyph's cuts; with less, it is unsure
TOLL_WEIGHT = 0.25
UNSURE = 1.01
GLYPHS_PER_STEP = 32
MOST_STACKED = 4  # lines that might be the parts of one
STACKED_GAP = 0.35  # in heights of a line


@dataclass(frozen=True, eq=False)
class Glyph:
    box: Box  # left, top, right, bottom, in the input's units
    image: Pixels  # what the network saw
    probabilities: Floats
    label: str  # the best guess, also when unsure
    doubt: float  # from 0; past 1 the glyph is unsure
    remembered: bool  # the answer is that of a taught drawing
    before: str = ""  # the text since the last glyph: a space, a line break, a point, a minus...

    @property
    def sure(self) -> bool:
        return self.doubt <= 1


@dataclass(frozen=True)
class Reading:
    glyphs: tuple[Glyph, ...] = ()  # line by line, from left to right
    left_out: tuple[Box, ...] = ()  # ink that is more than a speck, and not in the label

    @property
    def label(self) -> str:
        return "".join(glyph.before + glyph.label for glyph in self.glyphs)

    @property
    def sure(self) -> bool:
        return bool(self.glyphs) and not self.left_out and all(glyph.sure for glyph in self.glyphs)


@dataclass(frozen=True, eq=False)
class _Found:
    """A glyph as the search leaves it."""

    rows: Indices
    before: str = ""
    least_doubt: float = 0.0  # for reasons that are not in its image
    oddness: float = 0.0
    toll: float = 0.0  # of the dearer cut beside it


@dataclass(frozen=True, eq=False)
class _Text:
    found: list[_Found]
    unread: list[Indices]

    @property
    def oddness(self) -> float:
        """That of its worst part."""
        return max(
            [one.oddness for one in self.found] + [MOST_ODDNESS] * bool(self.unread), default=np.inf
        )


class Reader:
    """Reads ink with one model, and with the user's lessons laid over it."""

    def __init__(self, model: Classifier, lessons: Lessons | None = None) -> None:
        self.model, self.classes, self.side = model, model.classes, model.side
        self.style, self._judge = model.handwriting.style, Judge(model, lessons)
        self._numeric = "".join(self.classes).isdigit()

    def read_strokes(self, drawing: strokes.Strokes) -> Reading:
        """Read pen strokes: lists of (x, y) with y pointing down, of any size and in any place."""
        return finish(self.read(strokes.trace(drawing, self.style)))

    def read_picture(
        self, rgba: Pixels, progress: Callable[[float], object] | None = None
    ) -> Reading:
        """Read a picture given as (height, width, 4) bytes."""
        from inkling.ink.pictures import find_ink

        def steps() -> Steps[Reading]:
            ink = yield from stretch(find_ink(rgba), 0, 0.5)
            return (yield from stretch(self.read(ink), 0.5, 1))

        return finish(steps(), progress)

    def read(self, ink: Ink, cut: bool = True) -> Steps[Reading]:
        """Without `cut`, glyphs that touch are not parted, which is quicker."""
        if not ink.pieces:
            return Reading()
        # Classes with longer names are things or whole numbers, and don't line up into words.
        if any(len(name) > 1 for name in self.classes):
            return Reading(self._read_whole(ink), ink.left_out)
        turn = lines.levelling_turn(ink.points, ink.pieces)
        text = yield from stretch(self._read_lines(ink, ink.points @ turn, cut), 0, 0.7)
        if not text or not text.found:
            return Reading(self._read_whole(ink), ink.left_out)
        glyphs: list[Glyph] = []
        for start in range(0, len(text.found), GLYPHS_PER_STEP):
            found = text.found[start : start + GLYPHS_PER_STEP]
            rows = [one.rows for one in found]
            verdicts = look_closely(
                ink, turn, rows, self._judge, self.style, self.side, self._numeric
            )
            glyphs += self._glyphs(ink, found, verdicts)
            yield 0.7 + 0.3 * len(glyphs) / len(text.found)
        return Reading(tuple(glyphs), ink.left_out + tuple(map(ink.box, text.unread)))

    def _read_whole(self, ink: Ink) -> tuple[Glyph, ...]:
        rows = ink.without_dirt()
        verdicts = self._judge(draw([ink.points[rows]], self.style, self.side))
        return tuple(self._glyphs(ink, [_Found(rows)], verdicts))

    def _read_lines(self, ink: Ink, points: Floats, cut: bool) -> Steps[_Text | None]:
        layout = lines.lay_out(points, ink.pieces)
        width = float(np.ptp(points[:, 0]))
        if any(line.height <= 1e-4 * width for line in layout.lines):
            return None
        search = Search(points, ink.body is None, self._judge, self.style, self.side)
        text = yield from self._read_layout(search, layout, cut)
        gap = _widest_gap_between_lines(points, layout)
        are_rows = gap > TOUCHING and len(text.found) > len(layout.lines)
        # An 8 of two rings looks like two lines that nearly touch.
        if gap < STACKED_GAP and not (are_rows and text.oddness < MOST_ODDNESS):
            pieces = [rows for line in layout.lines for rows in line.pieces]
            as_one = Layout([Line.of(points, pieces)], layout.strays)
            other = yield from stretch(self._read_layout(search, as_one, cut), 1, 1)
            if other.oddness < max(text.oddness, MOST_ODDNESS):
                return other
        return text

    def _read_layout(self, search: Search, layout: Layout, cut: bool) -> Steps[_Text]:
        points, numeric = search.points, self._numeric
        parted = [
            signs.take_signs(points, line) if numeric else (line, []) for line in layout.lines
        ]
        covers = yield from search.read([line for line, _ in parted], cut)
        found: list[_Found] = []
        unread = list(layout.strays)
        for (line, own_signs), cover in zip(parted, covers, strict=True):
            cover = cover if numeric else _with_accents(points, cover, line.height)
            unread += [
                one.span.rows
                for one in cover
                if not (one.verdict or one.span.is_link)
                and np.ptp(points[one.span.rows], axis=0).max() >= SPECK * line.height
            ]
            chosen = [one for one in cover if one.verdict]
            if not chosen:
                unread += [sign.rows for sign in own_signs]
                continue
            boxes = lines.boxes_of(points, [one.span.rows for one in chosen])
            texts, misplaced = signs.punctuate(boxes[::2].T, own_signs, line.height)
            texts[0] = "\n" * bool(found) + texts[0]
            unread += misplaced
            slashes = signs.slashes(points, [one.span.rows for one in chosen], boxes) & numeric
            found += [
                _found(one, chosen[at + 1 : at + 2], texts[at], slashes[at])
                for at, one in enumerate(chosen)
            ]
        return _Text(found, unread)

    def _glyphs(self, ink: Ink, found: Sequence[_Found], verdicts: list[Verdict]) -> list[Glyph]:
        clutters = [
            TOLL_WEIGHT * one.toll + self._numeric * clutter(ink, one.rows) for one in found
        ]
        return [
            Glyph(
                ink.box(one.rows),
                verdict.image,
                verdict.probabilities,
                self.classes[verdict.answer],
                doubt if verdict.remembered else max(doubt, one.least_doubt),
                verdict.remembered,
                one.before,
            )
            for one, verdict, doubt in zip(
                found, verdicts, self._judge.doubts(verdicts, clutters), strict=True
            )
        ]


def _with_accents(points: Floats, cover: list[Choice], height: float) -> list[Choice]:
    """Among letters, a small mark over or under a glyph is a part of it, as the dot of an i."""
    left, _, right, _ = lines.boxes_of(points, [one.span.rows for one in cover])
    kept = {at: one for at, one in enumerate(cover) if one.verdict}
    glyphs = list(kept)
    for at, mark in enumerate(cover):
        if mark.verdict:
            continue
        apart = np.maximum(left[glyphs] - right[at], left[at] - right[glyphs])
        if mark.span.is_link or apart.min(initial=np.inf) > SPECK * height:
            kept[at] = mark
        else:
            own = kept[host := glyphs[apart.argmin()]]
            rows = np.concatenate([own.span.rows, mark.span.rows])
            kept[host] = own._replace(span=own.span._replace(rows=rows))
    return [kept[at] for at in sorted(kept)]


def _found(choice: Choice, following: list[Choice], before: str, is_slash: bool) -> _Found:
    assert choice.verdict
    doubt = max((1 - choice.certainty) / (1 - LEAST_CERTAINTY), UNSURE * bool(is_slash))
    toll = max(0, *(one.span.toll for one in (choice, *following)))
    return _Found(choice.span.rows, before, doubt, choice.verdict.oddness, toll)


def _widest_gap_between_lines(points: Floats, layout: Layout) -> float:
    """In heights of a line. Infinite unless they are few enough to be the parts of one."""
    if not 1 < len(layout.lines) <= MOST_STACKED:
        return np.inf
    _, tops, _, bottoms = lines.boxes_of(points, [np.concatenate(x.pieces) for x in layout.lines])
    return float((tops[1:] - bottoms[:-1]).max()) / max(line.height for line in layout.lines)
