"""What a user of each peer would write. Nothing here imports Foldhouse."""
