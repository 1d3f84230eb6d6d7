{{ tallies(ref('search_significance')) }}
