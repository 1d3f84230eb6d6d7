"""Pages made from the warehouse. Nothing here computes a metric."""
