{{ tallies(ref('ranking_significance')) }}
