"""Hatchling's hook, which builds the page and puts it in the wheel as inkling/static."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# How pip isolates a build. Left in place, these would hide .venv's packages from the page's build.
PIP_ISOLATION = ("PYTHONPATH", "PYTHONNOUSERSITE", "PIP_BUILD_TRACKER")


class PageHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # serves the checkout's own dist/
            return
        sys.path.insert(0, str(Path(self.root, "py")))
        from tooling.commands import BuildError
        from tooling.install import check_node

        try:
            check_node()
        except BuildError as reason:  # as on Colab, where nobody would open the page
            self.app.display_warning(f"Installing the API and the command line alone. {reason}")
            return
        env = {name: value for name, value in os.environ.items() if name not in PIP_ISOLATION}
        if subprocess.call([sys.executable, "build.py"], cwd=self.root, env=env) != 0:
            sys.exit("The page could not be built. The reason is above.")
        build_data["force_include"][str(Path(self.root, "dist"))] = "inkling/static"
