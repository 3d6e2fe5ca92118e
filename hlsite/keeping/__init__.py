"""Keeping a library whole: backups, upgrades, and the move to another database."""
