"""Frames in, physical facts out. Knows nothing of the game."""
