"""The verbs of build.py. Each starts on any Python, and carries on inside .venv."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from inkling.cli.arguments import add_serving
from tooling import install
from tooling.commands import BuildError, python, say
from tooling.paths import KERNELS, ROOT, VENV, VENV_PYTHON


def main() -> int:
    parser = _parser()
    options, extra = parser.parse_known_args()
    if extra and options.verb not in ("test", "bench"):
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    options.extra = extra
    try:
        if options.needs_node:
            install.check_node()
        is_new = install.virtual_environment()
        install.python_packages(options.packages)
        if is_new or Path(sys.prefix).resolve() != VENV.resolve():
            return _again_in_venv()
        if options.needs_node:
            install.node_packages()
        options.action(options)
    except (BuildError, OSError) as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _again_in_venv() -> int:
    command = [str(VENV_PYTHON), str(ROOT / "build.py"), *sys.argv[1:]]
    if os.name != "nt":  # on Windows, exec would hand the prompt back at once
        os.execv(VENV_PYTHON, command)
    return subprocess.call(command)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="With no verb, build dist/.")
    parser.set_defaults(action=_build, packages="build", needs_node=True)
    verbs = parser.add_subparsers(dest="verb")

    serve = verbs.add_parser("serve", help="build, serve and open the browser")
    add_serving(serve)
    serve.set_defaults(action=_serve)

    test = verbs.add_parser(
        "test", help="lint, types, unit and browser tests", epilog="Other options go to pytest."
    )
    test.add_argument("--full", action="store_true", help="add more browsers and systems")
    test.set_defaults(action=_test, packages="test")

    bench = verbs.add_parser("bench", help="measure speed and accuracy", add_help=False)
    bench.set_defaults(action=_bench, packages="test")

    archive = verbs.add_parser("zip", help="write the site as one zip, for any static host")
    archive.add_argument("-o", "--output", type=Path, default=Path("inkling-site.zip"))
    archive.set_defaults(action=_zip)

    wheel = verbs.add_parser("wheel", help="write a wheel that carries the built page")
    wheel.add_argument("-o", "--output", type=Path, default=Path("wheels"), help="a folder")
    wheel.set_defaults(action=_wheel)

    kernels = verbs.add_parser("kernels", help="remake the compiled kernels from their source")
    kernels.set_defaults(action=_kernels, needs_node=False)
    return parser


# The verbs import what they use as they start: those modules need the packages in .venv.


def _build(options: argparse.Namespace) -> None:
    from tooling.dist import build_dist

    say(f"The site is in {build_dist()}")


def _serve(options: argparse.Namespace) -> None:
    from inkling.cli.terminal import put
    from inkling.errors import InklingError
    from inkling.serving import serve
    from inkling.site import Site
    from tooling.dist import build_dist

    build_dist()
    try:
        serve(Site(), options.host, options.port, not options.no_browser, put)
    except InklingError as error:
        raise BuildError(str(error)) from None


def _test(options: argparse.Namespace) -> None:
    from tooling import browsers, checks
    from tooling.dist import build_dist

    browsers.install_chromium()
    if options.full:
        browsers.install_other_browsers()
    build_dist()
    checks.lint_and_types()
    checks.typescript_tests()
    # The slow checks share installs and ports, so only the others run side by side.
    side_by_side = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]
    python("pytest", *(["--full"] if options.full else side_by_side), *options.extra)


def _bench(options: argparse.Namespace) -> None:
    from tooling import browsers
    from tooling.commands import run

    browsers.install_chromium()
    run(VENV_PYTHON, ROOT / "tests" / "bench", *options.extra, cwd=Path.cwd())


def _zip(options: argparse.Namespace) -> None:
    from inkling.site import Site
    from tooling.dist import build_dist

    build_dist()
    options.output.write_bytes(Site().zipped())
    say(f"Wrote {options.output}")


def _wheel(options: argparse.Namespace) -> None:
    python("pip", "wheel", "--no-deps", "--wheel-dir", options.output.resolve(), ROOT, quiet=True)
    say(f"The wheel is in {options.output}")


def _kernels(options: argparse.Namespace) -> None:
    install.kernel_compilers()
    say("Compiling the kernels")
    python("inkling_kernels", KERNELS)
    say(f"The kernels are in {KERNELS}")
