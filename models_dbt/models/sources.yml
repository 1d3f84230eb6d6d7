# warehouse/db/formats makes these tables, and describes their grain and columns. This says where the rows come from.
sources:
  - name: raw
    description: What was loaded or fetched, as delivered. `known_at` is the instant at which a row became public.
    tables:
      - name: daily_bars
        description: From `foldhouse load prices` and `fetch prices`.
        config:
          loaded_at_field: known_at
          freshness: { warn_after: { count: 10, period: day } } # as the gate allows each ticker
      - name: declared_moves
        description: From `foldhouse declare`.
      - name: factor_returns
        description: From `foldhouse load factors` and `fetch factors`.
      - name: macro_series
        description: Written with the values of each series.
      - name: macro_values
        description: From `foldhouse load macro` and `fetch macro`.
        config:
          loaded_at_field: known_at
          freshness: { warn_after: { count: 45, period: day } } # a monthly release that is two weeks late
      - name: minute_bars
        description: From `foldhouse load minutes` and `fetch minutes`.
        config:
          loaded_at_field: known_at
          freshness: { warn_after: { count: 10, period: day } } # as for daily bars
      - name: minute_tickers
        description: Written with the minute bars.
      - name: sec_companies
        description: From the SEC's company profiles.
      - name: sec_facts
        description: Written with the filings.
      - name: sec_filings
        description: From `foldhouse load sec`, `load fundamentals` and `fetch sec`.
        config:
          loaded_at_field: known_at
          freshness: { warn_after: { count: 120, period: day } } # the SEC publishes a data set each quarter
      - name: sessions
        description: From the exchange-calendars package, as bars are loaded.
      - name: tickers
        description: Written with the daily bars.
      - name: universe
        description: From `foldhouse load universe`.

  - name: results
    description: What the runs stored, by `run_id`. Data that is loaded later changes none of it.
    tables:
      - name: added_days
        description: Derived from two runs' forecasts by `--try`.
      - name: added_trials
        description: Written by `--try`.
      - name: searches
        description: Written by `foldhouse score`, of a file with many variants.
      - name: variants
        description: Written by `foldhouse score`, of a file with many variants.
      - name: volatility_forecasts
        description: Written by the volatility study, and by `foldhouse score`.
      - name: confidence_sets
        description: Derived from the daily forecasts as a run is stored.
      - name: correlated_nulls
        description: Derived from the daily forecasts as a run is stored.
      - name: feature_importances
        description: Written by the studies of daily returns.
      - name: fold_shifts
        description: Derived from the daily forecasts as a run is stored.
      - name: folds
        description: Written by the studies of daily returns.
      - name: forecasts
        description: Written by the studies of daily returns.
      - name: live_forecasts
        description: Written by `foldhouse refresh`.
      - name: live_rankings
        description: Written by `foldhouse run ranking`.
      - name: minute_predictions
        description: Written by `foldhouse run minute`.
      - name: minute_tickers
        description: Written by `foldhouse run minute`.
      - name: models
        description: Written by every run that has forecasts.
      - name: notes
        description: Written by every run.
      - name: outcomes
        description: Written by the studies of daily returns.
      - name: predictions
        description: Written by the studies of daily returns.
      - name: ranking_correlations
        description: Derived from the ranking's scores as a run is stored.
      - name: ranking_feature_coverage
        description: Written by `foldhouse run ranking`.
      - name: ranking_fifths
        description: Derived from the ranking's scores as a run is stored.
      - name: ranking_folds
        description: Written by `foldhouse run ranking`.
      - name: ranking_holdings
        description: Derived from the ranking's scores as a run is stored.
      - name: ranking_member_days
        description: Written by `foldhouse run ranking`.
      - name: ranking_outcomes
        description: Written by `foldhouse run ranking`.
      - name: ranking_periods
        description: Derived from the ranking's scores as a run is stored.
      - name: ranking_reasons
        description: Written by `foldhouse run ranking`.
      - name: ranking_regressions
        description: Derived from the ranking's scores as a run is stored.
      - name: ranking_returns
        description: Derived from the ranking's scores as a run is stored.
      - name: ranking_scores
        description: Written by `foldhouse run ranking`.
      - name: ranking_stock_variances
        description: Derived from the ranking's scores as a run is stored.
      - name: revenue_drift
        description: Written by `foldhouse run revenue`.
      - name: revenue_firms
        description: Written by `foldhouse run revenue`.
      - name: revenue_folds
        description: Written by `foldhouse run revenue`.
      - name: revenue_macro
        description: Written by `foldhouse run revenue`.
      - name: revenue_reasons
        description: Written by `foldhouse run revenue`.
      - name: revenue_scores
        description: Written by `foldhouse run revenue`.
      - name: revenue_weightings
        description: Written by `foldhouse run revenue`.
      - name: runs
        description: Written by every run.
      - name: trials
        description: Derived from the forecasts as a run is stored.
      - name: twins
        description: Written by `foldhouse run decomposition`.
