"""The decomposition study: split the close into bands, forecast each, and put the forecasts together."""
