"""Running ONNX graphs on the best device, in this process or in a subprocess."""
