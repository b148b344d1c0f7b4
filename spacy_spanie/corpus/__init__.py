"""Labelled documents: formats, conversion, augmentation and samples."""
