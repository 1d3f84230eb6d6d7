# The deployments of `foldhouse serve`, for a work pool. Its workers need Foldhouse installed and the workspace on their disk.
#
#   export FOLDHOUSE_WORKSPACE=/srv/research    # an absolute path, as the workers see it
#   prefect work-pool create foldhouse --type process
#   prefect deploy --all
#   prefect worker start --pool foldhouse
name: foldhouse

# The flows are imported from the installed package, so there is no code to fetch.
pull:
  - prefect.deployments.steps.set_working_directory:
      directory: "{{ $FOLDHOUSE_WORKSPACE }}"

definitions:
  common: &common
    name: pool
    work_pool: { name: foldhouse }
    parameters: { workspace: "{{ $FOLDHOUSE_WORKSPACE }}" }
    concurrency_limit: 1

deployments:
  - <<: *common
    entrypoint: foldhouse.flows.deployments.refresh
    schedules: [{ cron: "30 18 * * 1-5", timezone: America/New_York }]
  - <<: *common
    entrypoint: foldhouse.flows.deployments.daily_study
    schedules: [{ cron: "0 8 * * 6", timezone: America/New_York }]
  - <<: *common
    entrypoint: foldhouse.flows.deployments.revenue_study
    schedules: [{ cron: "0 9 10 * *", timezone: America/New_York, parameters: { fetch: true } }]
  - <<: *common
    entrypoint: foldhouse.flows.deployments.volatility_study
  - <<: *common
    entrypoint: foldhouse.flows.deployments.minute_study
  - <<: *common
    entrypoint: foldhouse.flows.deployments.decomposition_study
  - <<: *common
    entrypoint: foldhouse.flows.deployments.ranking_study
