"""An accuracy as the page shows it."""

from inkling.models.accuracy import Accuracy
from inkling.page.session import Reply


def measured(accuracy: Accuracy | None) -> Reply | None:
    if accuracy is None:
        return None
    return {"share": float(accuracy), "text": accuracy.text, "detail": accuracy.detail}
