"""Repairing text, and bringing its vowel length to the standard spelling."""
