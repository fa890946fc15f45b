"""Deciding: from a state and a command to the next state. Nothing here touches a disk or a clock."""
