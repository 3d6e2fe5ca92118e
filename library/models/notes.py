"""What people say of a rally or a stretch: tags, notes, who played and who won."""
