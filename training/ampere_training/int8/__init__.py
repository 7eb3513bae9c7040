"""Saving transformer taggers as int8 ONNX graphs."""
