"""Which machine this is."""

from pathlib import Path

MODEL_FILE = Path("/proc/device-tree/model")


def pi_model() -> str | None:
    """Such as "Raspberry Pi 5 Model B Rev 1.0"; None on any other machine."""
    model = MODEL_FILE.read_text().rstrip("\0") if MODEL_FILE.exists() else ""
    return model if model.startswith("Raspberry Pi") else None


def on_pi() -> bool:
    return pi_model() is not None
