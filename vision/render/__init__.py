"""Drawn dice, trays and clutter, for the demo camera, simulations and training. Colours are B, G, R."""
