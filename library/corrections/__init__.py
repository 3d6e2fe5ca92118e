"""Trimming, splitting, merging, adding and deleting rallies."""
