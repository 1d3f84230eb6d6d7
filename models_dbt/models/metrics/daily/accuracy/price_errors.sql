with errors as (
    {{ price_measures(ref('common_predictions')) }}
)

select * from errors
order by {{ series_key() }}
