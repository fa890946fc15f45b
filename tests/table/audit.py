"""Checks of a stored log against itself, made with plain SQL."""

import json


def assert_sheets_agree_with_the_log(db):
    """Replaying every recorded change from nothing must give the stored sheets."""
    stored = {id_: json.loads(sheet) for id_, sheet in db.execute("SELECT id, sheet FROM sheets")}
    replayed = {}
    for subject, path, before, after in db.execute("SELECT subject, path, before, after FROM sheet_changes"):
        if subject == "circle":
            continue
        *parents, key = [subject, *filter(None, path.split("."))]
        holder = replayed
        for parent in parents:
            holder = holder[parent]
        assert holder.get(key) == json.loads(before)
        holder[key] = json.loads(after)
    stored.pop("circle", None)
    assert {id_: sheet for id_, sheet in replayed.items() if sheet} == stored


def points_moved(db, reason):
    """By roll and investigator, how far the sheets' drives have moved for this reason in all."""
    rows = db.execute(
        "SELECT roll_id, subject, sum(after - before) FROM sheet_changes "
        "WHERE path LIKE 'drives.%' AND json_extract(entry, '$.account.reason') = ? GROUP BY 1, 2",
        (reason,),
    )
    return {(roll_id, subject): points for roll_id, subject, points in rows if points}
