"""The rules of a roll said again the slow way, sharing no code with `rules`."""

LADDER = ["critical-failure", "failure", "mixed", "full", "critical"]


def outcome_of_taking(index, dice, rules, zero, raised):
    face = dice[index][0]
    another_six = any(other[0] == 6 for position, other in enumerate(dice) if position != index)
    may_be_critical = not zero and not rules.no_critical_success
    if rules.critical_failure and all(value == 1 for value, _ in dice):
        outcome = "critical-failure"
    elif face == 6 and another_six and may_be_critical:
        outcome = "critical"
    else:
        outcome = {1: "failure", 2: "failure", 3: "failure", 4: "mixed", 5: "mixed", 6: "full"}[face]
    if raised and outcome != "critical" and (outcome != "full" or may_be_critical):
        outcome = LADDER[LADDER.index(outcome) + 1]
    return outcome


def legal_picks(dice, rules, zero=False, raised=False):
    """(outcome, value, drive back, consequence) for each die that the player may point at."""
    leading = sorted(value for value, _ in dice)[0 if zero else -1]
    other_leader = any(value == leading and kind != "risk" for value, kind in dice)
    picks = []
    for index, (value, kind) in enumerate(dice):
        if value == leading or (kind == "gilded" and not zero and not rules.gilded_only_when_highest):
            outcome = outcome_of_taking(index, dice, rules, zero, raised)
            consequence = rules.risk_dice and not other_leader and "failure" not in outcome
            picks.append((outcome, value, kind == "gilded", consequence))
    return picks


def best(picks):
    return max(picks, key=lambda pick: (LADDER.index(pick[0]), pick[2], pick[1]), default=None)
