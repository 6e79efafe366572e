"""Files: atomic writing, and the archive that holds models and vectors."""
