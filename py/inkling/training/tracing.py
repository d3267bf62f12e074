"""Which lines of Python run during a call."""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

Tracer = Callable[[FrameType, str, Any], "Tracer | None"]


@dataclass
class Excerpt:
    """A function, and those of its lines that ran."""

    module: str
    code: CodeType
    ran: set[int] = field(default_factory=set)

    @property
    def lines(self) -> range:
        last = max(end or 0 for _, end, _, _ in self.code.co_positions())
        return range(self.code.co_firstlineno, last + 1)


@contextmanager
def traced(modules: Collection[str]) -> Iterator[list[Excerpt]]:
    """The functions of these modules that are called meanwhile, each once."""
    excerpts: list[Excerpt] = []

    def on_call(frame: FrameType, *_: Any) -> Tracer | None:
        module, code = frame.f_globals.get("__name__", ""), frame.f_code
        if module not in modules or code.co_name.startswith("<"):  # such as <genexpr>
            return None
        if all(excerpt.code is not code for excerpt in excerpts):
            excerpts.append(Excerpt(module, code))
        ran = next(excerpt.ran for excerpt in excerpts if excerpt.code is code)

        def on_line(frame: FrameType, event: str, _: Any) -> Tracer:
            if event == "line":
                ran.add(frame.f_lineno)
            return on_line

        return on_line

    before = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield excerpts
    finally:
        sys.settrace(before)


def line_in(function: Callable[..., Any]) -> int:
    """The line at which a function further up the stack is waiting."""
    frame = sys._getframe()
    while frame.f_code is not function.__code__:
        assert frame.f_back is not None
        frame = frame.f_back
    return frame.f_lineno
