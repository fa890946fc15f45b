"""The players' and the GM's phones."""
