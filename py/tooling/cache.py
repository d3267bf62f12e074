"""Build steps that run only when the content of their inputs has changed."""

import hashlib
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from tooling.commands import say
from tooling.paths import CACHE, ROOT

GENERATED = {"__pycache__", "node_modules", ".DS_Store"}


def files_in(path: Path) -> Iterator[Path]:
    """The file itself, or a folder's source files in a fixed order."""
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if child.name not in GENERATED:
            yield from files_in(child)


def digest(inputs: Iterable[Path]) -> str:
    """A fingerprint of the names and contents of files and folders in the checkout."""
    total = hashlib.sha256()
    for path in inputs:
        for file in files_in(path):
            total.update(file.relative_to(ROOT).as_posix().encode())
            total.update(hashlib.sha256(file.read_bytes()).digest())
    return total.hexdigest()


def when_changed(
    stamp: Path, inputs: Iterable[Path], action: Callable[[], None], tool: str = ""
) -> None:
    """Run the action unless the stamp file says that it has run on these inputs, with this tool."""
    fingerprint = digest(inputs) + tool
    if stamp.exists() and stamp.read_text() == fingerprint:
        return
    stamp.unlink(missing_ok=True)
    action()
    stamp.write_text(fingerprint)


def step(output: Path, inputs: Iterable[Path], make: Callable[[Path], None]) -> Path:
    """Bring a folder up to date. `make` fills a new folder, which then replaces the old one."""
    stamp, draft, old = (CACHE / f"{output.name}.{kind}" for kind in ("stamp", "draft", "old"))

    def remake() -> None:
        say(f"Building {output.name}")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        make(draft)
        shutil.rmtree(old, ignore_errors=True)
        if output.exists():
            output.rename(old)
        draft.rename(output)
        shutil.rmtree(old, ignore_errors=True)

    if not output.exists():
        stamp.unlink(missing_ok=True)
    when_changed(stamp, inputs, remake)
    return output
