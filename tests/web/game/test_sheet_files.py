import pytest


def upload(rig, content):
    return rig.client().post("/api/investigators", data=content, content_type="application/octet-stream")


@pytest.fixture
def exported(rig, ids):
    text = rig.client().get(f"/api/investigators/{ids['Kat']}/sheet").text
    return text.replace('"Kat"', '"Zoë"')


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_sheet_saved_by_any_editor_imports_the_same(rig, exported, encoding):
    answer = upload(rig, exported.replace("\n", "\r\n").encode(encoding))
    assert answer.status_code == 201
    assert rig.table.export_sheet(answer.json["investigator_id"]) == exported


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text.encode("cp1252"), "not UTF-8"),
        (lambda text: text[:200], "JSON"),
        (lambda text: text.replace('"control": 2', '"control": 7'), "ratings.control"),
        (lambda text: text.replace('"pronouns"', '"pronoun"'), "pronoun"),
        (lambda text: text + " " * 200_000, "larger than"),
    ],
)
def test_a_spoilt_file_is_refused_by_its_cause_and_adds_nobody(rig, exported, spoil, cause):
    assert cause in upload(rig, spoil(exported)).json["error"]
    assert len(rig.table.snapshot.investigators) == 2
