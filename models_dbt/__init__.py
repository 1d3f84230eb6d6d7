"""The dbt project: every feature, target and metric, in SQL."""
