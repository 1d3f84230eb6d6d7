"""Files and frames of forecasts that were made elsewhere."""
