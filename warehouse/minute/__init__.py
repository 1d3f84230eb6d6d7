"""The minute study in the warehouse: its build, its frozen rows and its results."""
