"""Speed and accuracy beside other systems. See docs/speed.md."""
