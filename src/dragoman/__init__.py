"""Machine translation that a team teaches by working."""
