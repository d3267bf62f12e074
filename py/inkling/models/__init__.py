"""A trained classifier: its results and metrics, its file, and its ONNX form."""
