#!/usr/bin/env python3
"""Inkling's one entry point. With no verb it builds dist/. Every verb installs what it needs."""

import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 (the message is for older Pythons)
        sys.exit("Inkling needs Python 3.11 or newer: https://www.python.org/downloads/")
    sys.path.insert(0, str(Path(__file__).resolve().parent / "py"))

    from tooling.verbs import main

    sys.exit(main())
