"""Reels, their files and share links."""
