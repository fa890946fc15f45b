import csv
import io
import json
import zipfile

import pytest

from table import commands as c
from table.review import corrections, history
from table.review.export import ROLLS_A_CHUNK, as_text, export
from vision.labels import load_labels


def exported(evening, form, gm=True):
    return b"".join(export(evening.table.folder, form, gm=gm))


def rows(evening, gm=True):
    return list(csv.DictReader(io.StringIO(exported(evening, "csv", gm).decode("utf-8-sig"), newline="")))


def lines(evening, gm=True):
    return [json.loads(line) for line in exported(evening, "json", gm).splitlines()]


def test_a_roll_exports_with_its_choices_and_its_rerolls(evening, kat):
    evening.declare(kat, "control", drive=1)
    evening.on(evening.drop("1 2 g3"), c.Resist)
    roll = evening.drop("2 g5")
    evening.on(roll, c.CorrectDie, die=roll.dice[0].number, value=4)
    [line], [row] = lines(evening), rows(evening)
    assert [(die["value"], die["kind"], die["read_value"]) for die in line["dice"]] == [
        (4, "standard", 2),
        (5, "gilded", 5),
    ]
    assert [die["value"] for die in line["other_dice"]] == [1, 2, 3]
    assert (line["outcome"], line["rerolls"], line["drive_spent"], line["drive_back"]) == ("mixed", 1, 1, 1)
    assert "corrected" in line["events"][-1]["summary"]
    assert (row["investigator"], row["dice"], row["outcome"], row["corrected"]) == (
        "Kat",
        "4 g5",
        "mixed",
        "1",
    )
    assert row["time"] == line["time"] == "2027-01-15T08:16:43+00:00"


def test_an_empty_log_exports_as_a_header_or_nothing(evening):
    assert exported(evening, "csv").decode().startswith('\ufeff"id","time",')
    assert (rows(evening), exported(evening, "json")) == ([], b"")


def test_names_and_notes_keep_their_accents_and_are_never_formulas(evening):
    name, note = "=Émile(A1)", 'Zoë said "non",\nthen 逃げた\u2028!'
    evening.declare(evening.join(name), "strike")
    evening.on(evening.drop("4"), c.NoteRoll, note=note)
    [line], [row] = lines(evening), rows(evening)
    assert (line["investigator"], line["note"]) == (name, note)
    assert (row["investigator"], row["note"]) == (f"'{name}", note)


@pytest.mark.parametrize(
    "text",
    [
        "=1+1",
        "+x",
        "-x",
        "@SUM(A1)",
        "\t=1",
        " =1",
        "\uff1d1",
        "007",
        "'Tis",
        "1-2",
        "3/4",
        "1e5",
        "TRUE",
        "May 4",
        "5 pm",
    ],
)
def test_what_a_spreadsheet_would_convert_is_marked_as_text(text):
    assert as_text(text) == f"'{text}"


@pytest.mark.parametrize(
    "text", ["", "Kat", "May", "3 guards fled", "O'Neil", "a=b", "True grit", "1 " + "mar" * 3000 + "!"]
)
def test_other_text_is_left_alone(text):
    assert as_text(text) == text


def test_a_void_roll_has_no_outcome_and_a_hidden_one_is_for_the_gm(evening):
    evening.on(evening.drop("4"), c.VoidRoll)
    evening.tap(c.HideNext)
    evening.drop("6")
    assert [(line["status"], line["outcome"]) for line in lines(evening)] == [
        ("void", None),
        ("counted", "full"),
    ]
    assert len(lines(evening, gm=False)) == len(rows(evening, gm=False)) == 1


def test_an_export_streams_one_moment_of_the_log_while_rolling_goes_on(evening):
    for _ in range(ROLLS_A_CHUNK + 1):
        evening.tap(c.TypeRoll, dice=[{"value": 4}])
    blocks = export(evening.table.folder, "json", gm=True)
    assert next(blocks).count(b"\n") == ROLLS_A_CHUNK
    assert evening.drop("6").saved
    assert b"".join(blocks).count(b"\n") == 1


def test_corrected_rolls_make_a_folder_that_evaluate_reads(evening, tmp_path):
    evening.drop([evening.die("1", x=600)])
    roll = evening.land([evening.die("2", x=150, y=160), evening.die("g5", x=300)], after=10)
    evening.on(roll, c.CorrectDie, die=roll.dice[0].number, value=3)
    evening.drop("4 4")

    assert corrections.write_folder(evening.table.folder, tmp_path / "out") == 1
    [picture] = load_labels(tmp_path / "out")
    # The photo starts at 50, 100 of the camera's picture, and a die is 40 wide.
    assert [(die.box, die.value) for die in picture.dice] == [((80, 40, 40, 40), 3), ((230, 80, 40, 40), 5)]
    assert picture.ignore == [(530, 80, 40, 40)]
    assert (tmp_path / "out" / picture.file).read_bytes() == evening.table.photo(roll.id, roll.photo.throw_id)
    with zipfile.ZipFile(io.BytesIO(b"".join(corrections.zipped_folder(evening.table.folder)))) as archive:
        assert archive.namelist() == [f"corrected/{picture.file}", "corrected/labels.json"]


def test_a_die_beneath_another_gets_no_label_on_the_photo(evening, tmp_path):
    roll = evening.drop([evening.die("2", doubt="stacked")])
    evening.on(evening.on(roll, c.CorrectDie, die=0, value=3), c.CorrectDie, die=1, value=6)
    corrections.write_folder(evening.table.folder, tmp_path / "out")
    [picture] = load_labels(tmp_path / "out")
    assert ([die.value for die in picture.dice], picture.ignore) == ([3], [])


def test_a_photo_that_cannot_be_labelled_in_full_or_shown_is_left_out(evening, tmp_path):
    added = evening.on(evening.drop("1"), c.AddDie, value=4)
    evening.tap(c.HideNext)
    for roll in (added, evening.drop("1")):
        evening.on(roll, c.CorrectDie, die=roll.dice[0].number, value=2)
    assert corrections.write_folder(evening.table.folder, tmp_path / "out") == 0


def test_a_kind_that_the_pool_or_the_rules_decided_is_no_correction(evening, kat, tmp_path):
    stand_in = evening.on(evening.drop("1 g5"), c.ClaimRoll, investigator_id=kat, action="survey")
    evening.drop("2 r4")
    evening.declare(kat, "control")
    evening.drop([evening.die("2"), evening.die("5", kind_sure=False)])
    assert [(row["dice"], row["corrected"]) for row in rows(evening)] == [
        ("1 5", "0"),
        ("2 4", "0"),
        ("2 g5", "0"),
    ]
    assert corrections.write_folder(evening.table.folder, tmp_path / "out") == 0
    evening.on(stand_in, c.CorrectDie, die=1, kind="standard")
    assert rows(evening)[0]["corrected"] == "1"


def test_each_roll_keeps_the_assignment_it_was_rolled_in(evening, ask):
    for name in ("The Mill", "The Docks"):
        evening.tap(c.StartAssignment, name=name)
        evening.drop("1")
        evening.tap(c.EndAssignment, yes_answers=0, keys="none")
    evening.drop("1")
    assert [row["assignment"] for row in rows(evening)] == ["The Mill", "The Docks", ""]
    assert ask(history.session, 1).assignment == "The Mill"


def test_what_happened_to_a_roll_is_redated_with_it(evening):
    evening.synchronised = False
    evening.restart()
    roll = evening.drop("1")
    evening.tap(c.SetTime, now=1.9e9)
    evening.wait(60)
    evening.on(roll, c.VoidRoll)
    [line] = lines(evening)
    assert line["time"] == "2030-03-17T17:46:40+00:00"
    assert [event["time"] for event in line["events"]] == [line["time"], "2030-03-17T17:47:40+00:00"]
