name: foldhouse
config-version: 2
profile: foldhouse

flags:
  send_anonymous_usage_stats: false

# A tag names the models that are built together, and only when their SQL or their raw rows changed.
models:
  foldhouse:
    +materialized: table
    +persist_docs: { relation: true, columns: true }
    staging:
      +schema: staging
      minute: { +tags: minute }
      macro: { +tags: macro }
      daily: { +tags: daily }
    quality:
      +schema: quality
      daily: { +tags: daily }
    features:
      +schema: features
      minute: { +tags: minute }
      daily: { +tags: daily }
    targets:
      +schema: targets
      minute: { +tags: minute }
      daily: { +tags: daily }
    metrics:
      +schema: metrics
      +materialized: view
      minute: { +tags: minute_metrics }
      daily: { +tags: daily_metrics }
