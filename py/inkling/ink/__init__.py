"""Handwriting: from pen strokes and pictures to images like the training data's, and to answers."""
