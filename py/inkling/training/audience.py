"""Who hears of the runs and models that a program makes through the API."""

from inkling.models.model import Model
from inkling.steps import Steps
from inkling.training.run import Run


class Audience:
    """Nobody. For a script in its Code tab, the page puts its own in place of `current`."""

    def watch(self, run: Run) -> Steps[Model]:
        return run.steps()

    def use(self, model: Model, name: str) -> None:
        """This model is to answer the pad."""


current = Audience()
