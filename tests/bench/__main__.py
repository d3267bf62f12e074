"""python3 build.py bench: Inkling's speed and accuracy, each figure beside its target."""

import argparse
import os
import platform
import tempfile
import time
import traceback
from pathlib import Path

import accuracy
import cores
import figures
import latency
import lesson
import library
import loading
import own_data
import scripts
import shapes
import sheets
import speed
from workbench import Bench, Skip

from tooling import browsers, harness
from tooling.dist import build_dist

SECTIONS = {
    section.__name__: section
    for section in (
        *(speed.peers, accuracy.presets, accuracy.few, accuracy.fashion),
        *(loading.startup, loading.reading, loading.memory),
        *(latency.latency, latency.inside, speed.scoring, speed.screen, shapes.shapes, loading.big),
        *(library.library, library.learning, cores.cores, cores.helpers, cores.others),
        *(own_data.folders, own_data.integers, own_data.suspects, own_data.drawn, own_data.turned),
        *(lesson.experiments, lesson.code),
        *(accuracy.best, scripts.native, scripts.notebook, scripts.handwriting),
        *(scripts.formulas, scripts.pictures, sheets.sheet, accuracy.ensemble),
    )
}


def parse_options():
    listing = "\n".join(f"  {name:<13}{section.__doc__}" for name, section in SECTIONS.items())
    parser = argparse.ArgumentParser(
        prog="python3 build.py bench",
        description="Each section is skipped if its data is not given.",
        epilog=f"sections:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help="the sections to run (default: all)")
    add("--train", type=Path, help="Kaggle's train.csv")
    add("--holdout", type=Path, help="labelled digits that are not in train.csv")
    add("--mnist", type=Path, help="the folder of MNIST's two t10k files")
    add("--fashion", type=Path, help="the folder of Fashion-MNIST's four IDX files")
    add("--strokes", type=Path, help="pen strokes: see tests/bench/handwriting.py")
    add("--doodles", type=Path, help="a folder with three of Quick, Draw!'s .npy files")
    add("--more-strokes", type=Path, help="more-strokes.json.gz: see handwriting_real.py")
    add("--pictures", type=Path, help="pictures.zip: see handwriting_real.py")
    add("--rounds", type=int, default=3, help="rounds, and seeds, behind each median (default: 3)")
    add("--kernels", choices=harness.KERNELS, default=harness.KERNELS[0], help="for shapes")
    options = parser.parse_args()
    for name in options.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section {name}")
    for path in vars(options).values():
        if isinstance(path, Path) and not path.exists():
            parser.error(f"{path} does not exist")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    return options


def main():
    options, site, broken = parse_options(), build_dist(), []
    with browsers.chromium() as browser, tempfile.TemporaryDirectory() as scratch:
        print(f"Chromium {browser.version}, {os.cpu_count()} cores, {platform.platform()}")
        bench = Bench(browser, site, Path(scratch), options)
        for name in dict.fromkeys(options.sections or SECTIONS):
            figures.heading(f"{name}: {SECTIONS[name].__doc__}")
            began = time.perf_counter()
            try:
                SECTIONS[name](bench)
                print(f"  ({time.perf_counter() - began:.0f} s)")
            except Skip as reason:
                print(f"  skipped: {reason}")
            except Exception:  # the other sections' figures are still worth having
                traceback.print_exc()
                broken.append(name)
    if figures.missed:
        figures.heading("Missed: " + "; ".join(figures.missed))
    if broken:
        raise SystemExit(f"These sections failed to run: {', '.join(broken)}")


main()
