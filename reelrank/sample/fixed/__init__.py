"""A club match, filmed by a phone at the fence."""
