"""Forecasts of the variance of returns, on the daily study's panels and folds."""
