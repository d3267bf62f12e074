"""Text files with an image in each row."""
