"""Tags, notes, players and winners."""
