"""The ways the table says no. Every message is fit to show to a player."""


class Refused(Exception):
    """The command changed nothing. The message names the rule that forbids it."""


class Stale(Refused):
    """What the command acts on has changed since the sender saw it."""


class NotFound(Refused):
    """The command names a roll, die, declaration or investigator that does not exist."""


class Forbidden(Refused):
    """The sender's role is too low."""


class NotSaved(Exception):
    """The disk cannot be written just now, so the command changed nothing."""


class StorageError(Exception):
    """The data folder cannot be used: it is in use, unreadable, or from a newer version."""
