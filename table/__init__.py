"""The game in progress and its log."""
