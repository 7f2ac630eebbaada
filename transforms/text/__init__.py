"""Characters, tokens and per-word caches, shared by every stage."""
