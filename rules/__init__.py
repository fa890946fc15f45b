"""The game: pools, outcomes, odds, sheets and the circle, as immutable values."""
