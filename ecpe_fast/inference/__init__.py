"""From text to predictions: the word table, decoding, and the results."""
