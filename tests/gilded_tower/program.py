"""The installed command, run as a user runs it."""

import json
import subprocess
import sys
from contextlib import contextmanager

COMMAND = [sys.executable, "-m", "gilded_tower"]


def run(*words):
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, encoding="utf-8", timeout=120)


def output(*words):
    done = run(*words)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def objects(*words):
    return [json.loads(line) for line in output(*words).splitlines()]


def refusal(*words):
    """The one line with which the command fails."""
    done = run(*words)
    assert done.returncode != 0
    assert done.stdout == ""
    [line] = done.stderr.splitlines()
    return line


@contextmanager
def running(*options, command=COMMAND, **popen):
    """A tower on a free loopback port. Gives its address and the players' key, and expects a clean stop."""
    words = [*command, "run", "--host", "127.0.0.1", "--port", "0", *map(str, options)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, encoding="utf-8", **popen) as process:
        try:
            link = next(line for line in process.stdout if line.startswith("Players:")).split()[1]
            yield tuple(link.split("/?key="))
        finally:
            process.terminate()
            process.communicate(timeout=60)
        assert process.returncode == 0
