select * exclude (scored)
from {{ source('results', 'predictions') }}
inner join {{ ref('common_days') }} using ({{ window_key() }}, target_date)
