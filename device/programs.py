"""Calling the system's own programs."""

import os
import subprocess


class MachineError(Exception):
    """The machine cannot do what was asked. The message is one line, and holds no password."""


def run(program: str, *arguments: str, seconds: float = 10) -> str:
    """What the program printed, in words that no language setting has changed."""
    try:
        result = subprocess.run(
            [program, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"LC_ALL": "C.UTF-8", "LANGUAGE": ""},
            timeout=seconds,
        )
    except OSError as error:
        raise MachineError(f"Cannot run {program}: {error.strerror}") from None
    except subprocess.TimeoutExpired:  # its own message would repeat the arguments
        raise MachineError(f"{program} gave no answer in {seconds:g} seconds") from None
    if result.returncode:
        cause = result.stderr.strip().partition("\n")[0].removeprefix("Error: ")
        raise MachineError(f"{program} failed: {cause or f'status {result.returncode}'}")
    return result.stdout.removesuffix("\n")
