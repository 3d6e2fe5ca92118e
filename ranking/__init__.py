"""Raters' scores, the models trained on them, and those models' scores."""
