{{ minute_measures(source('results', 'minute_predictions'), 'run_id, ticker') }}
