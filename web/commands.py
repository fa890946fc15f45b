"""One validated route for each command that the table takes from phones and programs."""

from typing import cast

from flask import Blueprint

from table import commands
from table.commands import COMMANDS, Command, Receipt
from web.access import role
from web.api import MOST_BODY_BYTES, route
from web.context import site
from web.keys import Role

# A sheet's prose can be long in any script, and an imported file is escaped twice.
SHEET_BYTES = 4 * MOST_BODY_BYTES
SHEET_COMMANDS = (commands.CreateInvestigator, commands.EditSheet, commands.ImportSheet)

blueprint = Blueprint("commands", __name__)


def submit(command: Command) -> Receipt:
    """Hands a command to the table in the name of whoever is asking."""
    return site().table.submit(command, by=cast(commands.Role, role().word))


def _add_route(name: str, command: type[Command]) -> None:
    def send(body: Command) -> Receipt:
        return submit(body)

    send.__annotations__["body"] = command
    send.__doc__ = command.__doc__
    least_role = Role[command.least_role.upper()]
    most_bytes = SHEET_BYTES if command in SHEET_COMMANDS else MOST_BODY_BYTES
    route(blueprint, "POST", f"/api/commands/{name}", least_role, most_bytes=most_bytes, endpoint=name)(send)


for _name, _command in COMMANDS.items():
    _add_route(_name, _command)
