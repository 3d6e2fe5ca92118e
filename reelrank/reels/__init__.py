"""Reels: choosing clips for a length, rendering them, and writing them as lists for other programs."""
