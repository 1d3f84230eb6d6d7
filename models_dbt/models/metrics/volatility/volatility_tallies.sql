{{ tallies(ref('volatility_significance'), has_horizons=true) }}
