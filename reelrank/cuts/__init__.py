"""Finds which stretches of a match an edited video of it shows."""
