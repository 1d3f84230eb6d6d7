"""What the metrics benchmark and the metrics tests share: made-up results, and the same metrics in pandas."""
