name: foldhouse
config-version: 2
profile: foldhouse

flags:
  send_anonymous_usage_stats: false

# Run by hand, dbt may get other variables than the last run had. The next run then builds and tests afresh.
on-run-start: >-
  {% if target.name != 'draft' and flags.WHICH in ('build', 'run', 'seed') %}
  update meta.builds set fingerprint = left(fingerprint, 64)
  {% endif %}

# A tag names the models that are built together, and only when their SQL or their raw rows changed.
models:
  foldhouse:
    +materialized: table
    +persist_docs: { relation: true, columns: true }
    staging:
      +schema: staging
      macro: { +tags: macro }
      daily: { +tags: bars }
      revenue: { +tags: revenue }
    # These adjust, version and align what was delivered. Users know them by the schema `staging` too.
    intermediate:
      +schema: staging
      minute: { +tags: minute }
      macro: { +tags: macro }
      daily: { +tags: bars }
      market: { +tags: daily }
      fundamental: { +tags: ranking_fundamental }
      ranking: { +tags: ranking }
      revenue: { +tags: revenue }
    quality:
      +schema: quality
      daily: { +tags: bars }
      revenue: { +tags: revenue }
    features:
      +schema: features
      decomposition: { +tags: decomposition }
      fundamental: { +tags: ranking_fundamental }
      minute: { +tags: minute }
      daily: { +tags: daily }
      revenue: { +tags: revenue }
    targets:
      +schema: targets
      ranking: { +tags: ranking }
      minute: { +tags: minute }
      daily: { +tags: daily }
      revenue: { +tags: revenue }
    metrics:
      +schema: metrics
      +materialized: view
      minute: { +tags: minute_metrics }
      daily: { +tags: daily_metrics }
      added_value: { +tags: added_value_metrics }
      live: { +tags: live_metrics }
      search: { +tags: search_metrics }
      volatility: { +tags: volatility_metrics }
      decomposition: { +tags: decomposition_metrics }
      revenue: { +tags: revenue_metrics }
      ranking: { +tags: ranking_metrics }

seeds:
  foldhouse:
    +schema: staging
    +persist_docs: { relation: true, columns: true }
    revenue:
      sec_metrics: { +tags: filings }
      sec_tags: { +tags: filings }
      revenue_measures: { +tags: revenue }
