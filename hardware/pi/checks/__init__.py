"""Occasional checks that run in throwaway Debian systems."""
