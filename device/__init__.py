"""Drivers for the cameras, the pins and the machine."""
