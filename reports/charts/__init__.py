"""The kinds of figure. Each is told which columns of a query to draw, and knows no study."""
