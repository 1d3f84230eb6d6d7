"""Folds, models and training: arrays in, predictions out."""
