"""Sources of frames, behind the one interface in `camera`."""
