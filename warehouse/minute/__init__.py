"""The minute study in the warehouse: its bars, its build and its frozen rows."""
