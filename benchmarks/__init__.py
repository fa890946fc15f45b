"""Timings. They are printed, and never asserted in tests."""
