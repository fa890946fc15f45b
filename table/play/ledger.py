"""The one path from a roll to the sheets: post what is due now, minus what was posted before."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from rules.house import HouseRules
from rules.pool import Pool
from rules.sheet import Sheet
from rules.spending import shift_drive, shift_resistance, shift_train
from rules.wording import word
from table.play.draft import Draft
from table.play.secrecy import screened
from table.roll import Account, Entry, Roll
from table.verdict import verdict

_CAUSES = {  # when the count falls, and when it rises
    "drive": ("drive spent", "drive given back"),
    "assist": ("an assist", "an assist given back"),
    "gilded": ("the gilded point taken back", "a gilded die"),
    "train": ("a Train die", "a Train die given back"),
    "resistance": ("a resistance", "a resistance given back"),
}


def costs(pool: Pool, roller: str) -> Counter[Account]:
    due = Counter({Account(assist.helper, "assist", assist.drive): -1 for assist in pool.assists})
    due[Account(roller, "drive", pool.paying_drive)] = -pool.drive
    due[Account(roller, "train")] = -pool.train
    return due


def post(draft: Draft, roll: Roll) -> Roll:
    """Store a changed roll, and make the sheets follow it."""
    roll = screened(roll)
    due = _due(roll)
    ledger = {entry.account: entry for entry in roll.ledger}
    for account in due:
        ledger.setdefault(account, Entry(account, 0, 0))
    changed = [a for a, entry in ledger.items() if due[a] != entry.due and a.investigator_id in draft.sheets]
    # What was clamped before may fit once this roll moves the same drive again.
    stirred = {(account.investigator_id, account.drive) for account in changed if account.drive}
    moving = changed + [
        account
        for account, entry in ledger.items()
        if entry.posted != entry.due == due[account]
        and not entry.undone
        and (account.investigator_id, account.drive) in stirred
    ]
    remarks = []

    def fits_whole(account: Account) -> bool:
        amount = due[account] - ledger[account].posted
        return shift(draft.sheets[account.investigator_id], account, amount)[1] == amount

    while moving:
        # A refund and a point taken back can cancel out, so whichever fits goes first.
        account = next(filter(fits_whole, moving), moving[0])
        moving.remove(account)
        amount = due[account] - ledger[account].posted
        sheet, moved = shift(draft.sheets[account.investigator_id], account, amount)
        ledger[account] = Entry(account, due[account], ledger[account].posted + moved)
        cause = f"Roll {roll.id}: {_CAUSES[account.reason][amount > 0]}"
        draft.put(account.investigator_id, sheet, cause, roll.id, ledger[account])
        if moved != amount and account in changed:
            remarks.append(_clamped(sheet, account, amount - moved, roll.rules))
    draft.remarks += remarks
    entries = tuple(entry for entry in ledger.values() if entry.due or entry.posted)
    return draft.keep(replace(roll, revision=draft.revision, ledger=entries, remarks=tuple(remarks)))


def shift(sheet: Sheet, account: Account, amount: int) -> tuple[Sheet, int]:
    """The sheet with that count moved as far as it will go, and how far that was."""
    if drive := account.drive:
        after = shift_drive(sheet, drive, amount)
        return after, after.drives[drive].available - sheet.drives[drive].available
    if source := account.resistance:
        after = shift_resistance(sheet, source, amount)
        return after, sheet.resisted[source] - after.resisted[source]
    after = shift_train(sheet, amount)
    return after, after.train_dice - sheet.train_dice


def shifted(sheets: Mapping[str, Sheet], amounts: Mapping[Account, int]) -> dict[str, Sheet]:
    """The sheets as they would be. Nothing is posted."""
    after = dict(sheets)
    for account, amount in amounts.items():
        if amount and account.investigator_id in after:
            after[account.investigator_id] = shift(after[account.investigator_id], account, amount)[0]
    return after


def _due(roll: Roll) -> Counter[Account]:
    due: Counter[Account] = Counter()
    roller, judged = roll.investigator_id, verdict(roll)
    if roll.struck or not (roller and roll.pool):
        return due
    for attempt in roll.attempts if judged.settled else roll.attempts[:-1]:
        if attempt.resistance:
            due[Account(roller, "resistance", resistance=attempt.resistance)] -= 1
        else:
            due.update(costs(roll.pool, roller))
    # A point coming back would give a hidden roll away.
    if judged.result and judged.result.drive_back and not roll.hidden:
        due[Account(roller, "gilded", roll.pool.action_drive)] = 1
    return due


def _clamped(sheet: Sheet, account: Account, left: int, rules: HouseRules) -> str:
    what = word(account.drive or account.resistance or "train", rules)
    what += " resistance" if account.resistance else ""
    if left > 0:
        return f"{sheet.name}’s {what} is full, so {left} could not come back."
    return f"{sheet.name} has no {what} left, so {-left} could not be taken."
