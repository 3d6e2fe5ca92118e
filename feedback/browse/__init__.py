"""Rallies across the library, filtered and sorted."""
