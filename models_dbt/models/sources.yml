# These tables are made and described by warehouse/formats.
sources:
  - name: raw
    tables:
      - name: daily_bars
      - name: declared_moves
      - name: macro_series
      - name: macro_values
      - name: minute_bars
      - name: minute_tickers
      - name: revenue_timing
      - name: sec_companies
      - name: sec_facts
      - name: sec_filings
      - name: sessions
      - name: tickers
      - name: universe
  - name: results
    tables:
      - name: confidence_sets
      - name: correlated_nulls
      - name: feature_importances
      - name: fold_shifts
      - name: folds
      - name: forecasts
      - name: minute_predictions
      - name: minute_tickers
      - name: models
      - name: notes
      - name: outcomes
      - name: predictions
      - name: revenue_drift
      - name: revenue_firms
      - name: revenue_macro
      - name: revenue_reasons
      - name: revenue_scores
      - name: revenue_weightings
      - name: runs
      - name: trials
      - name: twins
