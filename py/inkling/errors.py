"""The one error that users see."""


class InklingError(ValueError):
    """Something that the user can put right. The message names the cause in plain words."""
