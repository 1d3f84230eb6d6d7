{{ headlines(ref('search_tallies')) }}
