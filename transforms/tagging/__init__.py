"""Part-of-speech and named-entity taggers: training, scoring and decoding."""
