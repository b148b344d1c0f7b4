"""Seeded generators of synthetic labelled documents."""
