import json
import os
import stat
import subprocess
import sys

import pytest

from web.keys import Role, Secrets, SecretsError


def test_each_key_gives_its_own_role_and_outlives_a_restart(tmp_path):
    keys = {role: Secrets(tmp_path).key(role) for role in Role}
    assert {Secrets(tmp_path).role_of(key): key for key in keys.values()} == keys


@pytest.mark.parametrize("key", ["", "0" * 32, "é", "\ud800"])
def test_anything_else_gives_no_role(tmp_path, key):
    assert Secrets(tmp_path).role_of(key) is None


def test_only_the_owner_can_read_the_file(tmp_path):
    Secrets(tmp_path).replace_keys()
    assert stat.S_IMODE((tmp_path / "secrets.json").stat().st_mode) == 0o600


def test_replacing_the_keys_ends_the_old_ones_and_keeps_webhooks(tmp_path):
    secrets = Secrets(tmp_path)
    old = [secrets.key(role) for role in Role]
    secrets.set_webhook("json", "http://127.0.0.1/hook")
    secrets.replace_keys()
    reopened = Secrets(tmp_path)
    assert [reopened.role_of(key) for key in old] == [None] * 3
    assert reopened.webhooks == {"json": "http://127.0.0.1/hook"}
    reopened.set_webhook("json", None)
    assert Secrets(tmp_path).webhooks == {}


def test_a_failed_write_changes_nothing(tmp_path, monkeypatch):
    secrets = Secrets(tmp_path)
    key, files = secrets.key(Role.GM), set(tmp_path.iterdir())

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError):
        secrets.replace_keys()
    assert secrets.key(Role.GM) == Secrets(tmp_path).key(Role.GM) == key
    assert set(tmp_path.iterdir()) == files


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        json.dumps({"format": 2}),
        json.dumps({"format": 1, "keys": {"view": "", "player": "", "gm": ""}}),
    ],
)
def test_a_damaged_or_newer_file_is_named_and_left_alone(tmp_path, text):
    (tmp_path / "secrets.json").write_text(text)
    with pytest.raises(SecretsError, match=r"secrets\.json"):
        Secrets(tmp_path)
    assert (tmp_path / "secrets.json").read_text() == text


def test_printing_a_link_does_not_load_flask():
    script = "import sys, web.keys; sys.exit('flask' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
