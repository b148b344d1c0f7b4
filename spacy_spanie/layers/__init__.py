"""PyTorch modules and the Thinc architectures that wrap them."""
