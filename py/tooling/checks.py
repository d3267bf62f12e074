"""The checks besides pytest: lint, formatting, types and the TypeScript unit tests."""

from tooling.commands import npm_script, python, run, say
from tooling.paths import VENV_PYTHON


def lint_and_types() -> None:
    say("Checking lint, formatting and types")
    python("ruff", "check", quiet=True)
    python("ruff", "format", "--check", quiet=True)
    python("mypy", quiet=True)
    run(VENV_PYTHON.with_name("lint-imports"), "--no-cache", quiet=True)
    npm_script("check")


def typescript_tests() -> None:
    say("Running the TypeScript unit tests")
    npm_script("test")
