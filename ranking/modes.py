"""Each mode has its own model."""

MODE_NAMES = {"broadcast": "Broadcasts", "fixed": "Fixed camera", "general": "General video"}
