"""Lint, formatting and types, for the Python and the TypeScript."""

from tooling.commands import npm_script, python, say


def lint_and_types() -> None:
    say("Checking lint, formatting and types")
    python("ruff", "check", quiet=True)
    python("ruff", "format", "--check", quiet=True)
    python("mypy", quiet=True)
    npm_script("check")
