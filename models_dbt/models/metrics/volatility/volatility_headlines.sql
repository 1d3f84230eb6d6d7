{{ headlines(ref('volatility_tallies'), has_horizons=true) }}
