"""The neural networks and the one loop that trains them. Needs only NumPy and PyTorch."""
