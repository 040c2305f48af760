"""Users, grants, tokens and the vault's guide."""
