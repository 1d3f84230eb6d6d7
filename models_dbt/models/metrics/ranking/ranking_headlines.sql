{{ headlines(ref('ranking_tallies')) }}
