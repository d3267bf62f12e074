"""From pen strokes and pictures to images like the training data's. Knows no model."""
