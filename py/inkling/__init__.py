"""Inkling: train a small neural network on images of digits, and read handwriting with it."""
