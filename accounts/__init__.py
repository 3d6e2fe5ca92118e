"""Users, roles and invitations, and the pushes that keep their pages live."""
