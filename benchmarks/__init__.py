"""Measurements against stated targets. Run one with `make bench B=name`."""
