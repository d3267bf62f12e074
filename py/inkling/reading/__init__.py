"""From ink and a model to text."""
