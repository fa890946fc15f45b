"""The stages of the tracker: steady the picture, find what moves, and keep count of the dice."""
