"""The printable tower, its wiring and the Pi installer."""
