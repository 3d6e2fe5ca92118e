"""Collections, videos, uploads, their analyses and the jobs that make them."""
