"""The library page: finding videos, and changing many at once."""
