"""Word senses: classifiers, the papers' methods, word vectors and place names."""
