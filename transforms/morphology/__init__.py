"""Choosing among the readings that a morphological analyser gives each word."""
