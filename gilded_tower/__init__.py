"""The program: commands, settings, the capture loop and the wiring."""
