"""Weak labels from edited videos."""

from ranking.cuts.labels import weak_labels

__all__ = ["weak_labels"]
