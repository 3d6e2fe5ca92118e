"""Weak labels from edited videos."""
