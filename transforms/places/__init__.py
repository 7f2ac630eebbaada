"""Linking place names to a gazetteer."""
