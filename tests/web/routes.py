"""Every route of the app, ready to be requested."""

import re
from typing import NamedTuple


class Route(NamedTuple):
    method: str
    rule: str
    path: str
    least_role: object


def routes_of(app, number=1, word="1"):
    """A rule's variable is filled with its first choice, with `number` if it is an id, else with `word`."""
    for rule in app.url_map.iter_rules():
        if rule.endpoint != "static":
            path = re.sub(r"<any\(\W*([\w-]+)[^>]+>", r"\1", rule.rule)
            path = re.sub(r"<[^>]+>", word, re.sub(r"<(id|int)\b[^>]+>", str(number), path))
            least_role = app.view_functions[rule.endpoint].least_role
            for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
                yield Route(method, rule.rule, path, least_role)


def read(client, path):
    """The status and the bytes; of an endless stream, the first event."""
    with client.get(path, headers={"Accept": "text/html"}) as response:
        endless = response.mimetype == "text/event-stream"
        return response.status_code, next(response.iter_encoded()) if endless else response.data
