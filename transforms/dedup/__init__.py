"""Marking duplicate documents, and boilerplate inside the kept ones."""
