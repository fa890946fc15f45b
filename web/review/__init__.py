"""Pages for looking back at the log, looking after it, and sharing the table."""

from web.review import data, fairness, history, recap, screens, webhooks
from web.review.shared import blueprint

# Each module adds its routes to the blueprint as it is imported.
__all__ = ["blueprint", "data", "fairness", "history", "recap", "screens", "webhooks"]
