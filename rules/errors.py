"""The one way the rules say no."""


class IllegalMove(ValueError):
    """Something the rules forbid. The message names the rule, in words fit for a player."""


def require(allowed: object, rule: str) -> None:
    if not allowed:
        raise IllegalMove(rule)
