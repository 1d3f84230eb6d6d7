"""The volatility study."""
