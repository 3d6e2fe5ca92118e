"""The attention ranking network. `settings`, `labelled` and `model` need NumPy alone; the rest, torch."""
