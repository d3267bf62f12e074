"""Files in, datasets out, and results back into files."""
