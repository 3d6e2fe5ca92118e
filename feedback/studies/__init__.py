"""Experiments on frozen data, with named participants."""
