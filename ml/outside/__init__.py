"""Forecasts that were made elsewhere: their units, their timing, and the search among them."""
