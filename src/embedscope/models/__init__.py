"""Vocabularies and vectors of pretrained models."""
