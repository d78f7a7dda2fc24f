"""Turning a publisher's safetensors into ONNX files, tensor by tensor and without PyTorch."""
