"""PyTorch parts, the Thinc architectures that wrap them, and their ONNX form."""
