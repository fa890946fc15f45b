import logging
import sqlite3

import pytest

from table import commands as c
from table.errors import NotSaved, Refused
from table.review import die_tests
from table.review.chores import Chores
from table.review.webhooks import outbox
from table.review.webhooks.messages import RECEIVERS
from table.review.webhooks.sender import LAST_RETRY_SECONDS, Sender
from tests.table.review.receiver import DISCORD_PATH, HANG_UP, TOKEN


class Post:
    """A sender on the evening's own clock."""

    def __init__(self, evening, **addresses):
        self.evening, self.addresses = evening, addresses
        self.start()
        self.sender.step()

    def start(self):
        self.sender = Sender(self.evening.table, lambda: self.addresses, lambda: self.evening.seconds)

    def run(self, seconds=3):
        for _ in range(2):
            while self.sender.step():
                pass
            self.evening.wait(seconds)
            seconds = 0


@pytest.fixture
def discord(evening, receiver):
    post = Post(evening, discord=receiver.discord)
    yield post
    post.sender.close()


@pytest.fixture
def plain(evening, receiver):
    post = Post(evening, json=f"{receiver.url}/rolls?token={TOKEN}")
    yield post
    post.sender.close()


def events(receiver):
    return [(request.json["event"], request.json["roll"]["id"]) for request in receiver.requests]


def correct(evening, roll, value):
    return evening.on(roll, c.CorrectDie, die=roll.dice[0].number, value=value)


def test_rolls_from_before_the_address_was_set_are_never_sent(evening, receiver):
    earlier = evening.drop("1 2")
    post = Post(evening, json=receiver.url)
    correct(evening, earlier, 6)
    later = evening.drop("4")
    post.run()
    post.sender.close()
    assert events(receiver) == [("created", later.id)]


def test_discord_gets_the_photo_and_may_mention_nobody(evening, discord, receiver):
    evening.declare(evening.join("@everyone"), "control")
    roll = evening.drop("2 g6")
    evening.on(roll, c.NoteRoll, note="<@&1> [win](https://example.com) *now*")
    discord.run()
    [request] = receiver.requests
    [embed] = request.json["embeds"]
    assert (request.method, request.path) == ("POST", f"{DISCORD_PATH}?wait=true")
    assert request.json["allowed_mentions"] == {"parse": []}
    assert request.photo == evening.table.photo(roll.id, roll.photo.throw_id)
    assert embed["image"]["url"] == f"attachment://{request.json['attachments'][0]['filename']}"
    assert (embed["title"], embed["author"]["name"]) == ("Full success", "@everyone, Control")
    assert embed["description"].splitlines() == [
        "**2** · **6** gilded",
        r"\<\@&1\> \[win\]\(https\://example.com\) \*now\*",
    ]


def test_discord_messages_follow_a_correction_a_void_and_a_deletion(evening, discord, receiver):
    discord.addresses["discord"] += "?thread_id=7"
    roll = evening.drop("1 2 3")
    discord.run()
    for change in (
        lambda: correct(evening, roll, 6),
        lambda: evening.on(roll, c.VoidRoll),
        lambda: evening.tap(c.DeleteRoll, roll_id=roll.id),
    ):
        change()
        discord.run()
    discord.run()
    message = f"{DISCORD_PATH}/messages/901?thread_id=7"
    assert [(request.method, request.path) for request in receiver.requests] == [
        ("POST", f"{DISCORD_PATH}?thread_id=7&wait=true"),
        ("PATCH", message),
        ("PATCH", message),
        ("DELETE", message),
    ]
    titles = [request.json["embeds"][0]["title"] for request in receiver.requests[:3]]
    assert titles == ["Failure", "Full success", "This roll does not count"]


def test_a_change_that_shows_nowhere_sends_nothing(evening, discord, receiver, ask):
    roll = evening.drop("1 2 3")
    discord.run()
    correct(evening, roll, 1)
    discord.run()
    assert len(receiver.requests) == 1
    assert ask(outbox.status, "discord") == outbox.Status(sent=1, waiting=0, problem=None)


def test_plain_json_hears_of_every_change(evening, plain, receiver):
    roll = evening.drop("1 2 3")
    plain.run()
    correct(evening, roll, 5)
    plain.run()
    evening.tap(c.DeleteRoll, roll_id=roll.id)
    plain.run()
    assert events(receiver) == [("created", roll.id), ("updated", roll.id), ("deleted", roll.id)]
    assert [request.json["roll"]["outcome"] for request in receiver.requests[:2]] == ["failure", "mixed"]
    assert {request.path for request in receiver.requests} == {f"/rolls?token={TOKEN}"}


def test_a_roll_is_sent_once_its_straggler_has_landed(evening, plain, receiver):
    evening.drop("1 2")
    plain.run(0.4)
    evening.land("6", after=0.4)
    plain.run(1.5)
    assert not receiver.requests
    plain.run(1)
    [request] = receiver.requests
    assert [die["value"] for die in request.json["roll"]["dice"]] == [1, 2, 6]


def test_hidden_undecided_and_void_rolls_wait_and_hold_nothing_up(evening, plain, receiver):
    evening.tap(c.HideNext)
    hidden = evening.drop("6 6")
    unsure = evening.drop([evening.die("3", doubt="cocked")])
    evening.on(evening.drop("1 1 1"), c.VoidRoll)
    ordinary = evening.drop("4 4 4")
    plain.run()
    assert events(receiver) == [("created", ordinary.id)]
    evening.on(hidden, c.RevealRoll)
    correct(evening, unsure, 5)
    plain.run()
    assert events(receiver)[1:] == [("created", hidden.id), ("created", unsure.id)]


def test_the_throws_of_a_die_test_are_not_sent(evening, plain, receiver):
    with evening.table.writing() as db:
        die_tests.start(db, "", 600)
    evening.drop("4")
    game = evening.drop("1 2")
    plain.run()
    assert events(receiver) == [("created", game.id)]


def test_rolls_survive_an_outage_and_a_restart_and_arrive_in_order(evening, plain, receiver, ask, caplog):
    caplog.set_level(logging.INFO)
    rolls = [evening.drop(faces) for faces in ("1", "4", "6")]
    correct(evening, rolls[0], 2)
    receiver.answers = [HANG_UP, (503, {}, {})]
    plain.run()
    assert ask(outbox.status, "json") == outbox.Status(0, 3, "The address cannot be reached.")
    plain.run()
    plain.sender.close()
    evening.restart()
    plain.start()
    receiver.requests.clear()
    plain.run()
    assert events(receiver) == [("created", roll.id) for roll in rolls]
    assert ask(outbox.status, "json") == outbox.Status(3, 0, None)
    assert TOKEN not in caplog.text


def test_retries_slow_down_but_never_stop(evening, plain, receiver):
    evening.drop("4")
    receiver.answers = [(500, {}, {})] * 100
    for _ in range(60):
        plain.run(1)
    assert len(receiver.requests) == 5  # after 2, 4, 8, 16 and 32 seconds
    for _ in range(5):
        plain.run(LAST_RETRY_SECONDS)
    assert len(receiver.requests) == 10


@pytest.mark.parametrize(
    "answer",
    [
        (429, {}, {"retry_after": 30.5}),
        (429, {"Retry-After": "31"}, "not what Discord sends"),
        (200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "30.5"}, {"id": "1"}),
    ],
)
def test_a_rate_limit_is_waited_out(evening, discord, receiver, ask, answer):
    evening.drop("4")
    evening.drop("5")
    receiver.answers = [answer]
    discord.run()
    discord.run(30)
    assert len(receiver.requests) == 1
    discord.run(1)
    assert ask(outbox.status, "discord") == outbox.Status(2, 0, None)


def test_a_message_that_is_refused_or_gone_does_not_block_the_rest(evening, discord, receiver, ask):
    first = evening.drop("4")
    discord.run()
    correct(evening, first, 6)
    evening.drop("5")
    evening.drop("6")
    receiver.answers = [(404, {}, {"code": 10008}), (400, {}, {})]
    discord.run()
    assert [request.method for request in receiver.requests] == ["POST", "PATCH", "POST", "POST"]
    assert ask(outbox.status, "discord").waiting == 0


def test_a_redirect_is_not_followed(evening, plain, receiver, ask):
    evening.drop("4")
    receiver.answers = [(307, {"Location": f"{receiver.url}/elsewhere"}, {})]
    plain.run()
    assert len(receiver.requests) == 1
    assert ask(outbox.status, "json") == outbox.Status(0, 1, "The receiver answered 307.")


def test_a_roll_is_not_sent_twice_while_the_disk_refuses_to_record_it(evening, plain, receiver, monkeypatch):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    evening.drop("4")
    with monkeypatch.context() as patch:
        patch.setattr(outbox, "mark_done", full)
        for _ in range(3):
            with pytest.raises(NotSaved):
                plain.run()
    plain.run()
    assert len(receiver.requests) == 1


def test_a_receiver_that_hangs_delays_no_roll(evening, receiver):
    with evening.table.writing() as db:
        outbox.begin(db, "json")
    receiver.may_answer.clear()
    with Chores(evening.table, lambda: {"json": receiver.url}):
        evening.drop("4")
        receiver.arrivals.get(timeout=60)
        assert evening.drop("6 6").saved
        receiver.may_answer.set()
        assert receiver.arrivals.get(timeout=60).json["roll"]["outcome"] == "critical"


@pytest.mark.parametrize(
    "address", ["", "ftp://localhost/x", "localhost/x", "http://", "http://a b/", "http://localhost:x/"]
)
def test_an_address_that_cannot_work_is_refused(address):
    with pytest.raises(Refused, match="starts with https://"):
        RECEIVERS["json"].check(address)


def test_a_channel_link_is_not_taken_for_a_discord_webhook():
    with pytest.raises(Refused, match="not a Discord webhook"):
        RECEIVERS["discord"].check("http://localhost/channels/1/2")
