"""Setting up a training process's memory."""

import ctypes
import os
import platform

# glibc's `mallopt` parameters, from malloc.h
TRIM_THRESHOLD, TOP_PAD, MMAP_THRESHOLD = -1, -2, -3
MEGABYTES = {TRIM_THRESHOLD: 128, TOP_PAD: 64, MMAP_THRESHOLD: 32}


def reuse_memory() -> None:
    """Let each step take the memory of the one before, whatever the length of its text."""
    # PyTorch would keep an LSTM kernel for each length, which fragments gigabytes.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "1")
    if platform.libc_ver()[0] == "glibc":  # it would hand a step's pages back to the system
        for parameter, size in MEGABYTES.items():
            ctypes.CDLL(None).mallopt(parameter, size * 2**20)
