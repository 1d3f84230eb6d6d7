{{ config(materialized='ephemeral') }}

-- The model that gives a run's candidates, in the order of foldhouse/settings/revenue.py.
select
    run_id,
    arg_min(model, list_position(['ensemble', 'xgboost', 'logistic'], model)) as model
from {{ source('results', 'models') }}
group by run_id
