"""The revenue study: rank each year's firms by their chance of outgrowing their industry."""
