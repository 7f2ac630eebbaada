"""Word senses: the default classifier, and the papers' methods."""
