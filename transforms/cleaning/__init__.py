"""Repair, language, spelling and fingerprints, applied together to a part."""
