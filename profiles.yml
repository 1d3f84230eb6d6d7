# For running dbt by hand: cd models_dbt && dbt build (which finds this file through a link there)
foldhouse:
  target: workspace
  outputs:
    workspace:
      type: duckdb
      path: "{{ env_var('FOLDHOUSE_WORKSPACE', '../workspace') }}/warehouse.duckdb"
      threads: 1
      config_options:
        autoinstall_known_extensions: false
        storage_compatibility_version: v1.2.0
      settings:
        TimeZone: UTC
