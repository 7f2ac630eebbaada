"""Which language each document, sentence and word is in."""
