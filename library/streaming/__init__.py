"""Giving browsers a picture that they can play."""
