"""Sends rolls to Discord, or to any address that takes JSON."""
