"""Where the GM says where rolls are sent. An address goes in, and never comes out again."""

from typing import Annotated
from urllib.parse import urlsplit

from flask import abort, render_template
from pydantic import StringConstraints

from table.errors import Refused
from table.review.webhooks import outbox
from table.review.webhooks.messages import RECEIVERS, Name, addresses_in, stored_as
from table.snapshot import Snapshot
from web.access import needs
from web.api import Body, route
from web.context import site
from web.keys import Role
from web.live import part
from web.review.shared import blueprint, log

RULE = "/api/webhooks/<any(discord, json):name>"


class Webhook(Body):
    address: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)]


def addresses() -> dict[str, str]:
    return addresses_in(site().secrets.webhooks, demo=bool(site().throw_demo))


def _store(name: str, address: str | None) -> None:
    site().secrets.set_webhook(stored_as(name, demo=bool(site().throw_demo)), address)


@blueprint.get("/webhooks")
@needs(Role.GM)
def webhooks_page() -> str:
    return render_template("review/webhooks.html")


@part("webhooks", Role.GM, polled=True)
def draw_webhooks(_: Snapshot, __: str) -> str:
    hosts = {name: urlsplit(address).hostname for name, address in addresses().items()}
    with log() as db:
        statuses = {name: outbox.status(db, name) for name in hosts}
    return render_template("review/hooks.html", hosts=hosts, statuses=statuses)


@route(blueprint, "POST", RULE, Role.GM)
def set_webhook(name: Name, body: Webhook) -> None:
    """Send rolls to this address, from the next one on."""
    RECEIVERS[name].check(body.address)
    if body.address != addresses().get(name):
        with site().table.writing() as db:
            outbox.begin(db, name)
        _store(name, body.address)


@route(blueprint, "POST", f"{RULE}/remove", Role.GM)
def remove_webhook(name: Name) -> None:
    """Stop sending, and forget the address and whatever was waiting."""
    _store(name, None)
    with site().table.writing() as db:
        outbox.end(db, name)


@route(blueprint, "POST", f"{RULE}/test", Role.GM)
def greet_webhook(name: Name) -> None:
    """Send a test message now."""
    from table.review.webhooks import transport  # httpx is slow to import

    address = addresses().get(name) or abort(404, "That webhook has no address.")
    with transport.new_client() as client:
        if problem := transport.send(client, address, RECEIVERS[name].greeting()).problem:
            raise Refused(problem)
