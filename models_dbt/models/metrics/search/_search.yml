models:
  - name: search_gains
    description: One row per run that scored ten or more variants, and day, with what its best variant gained.
    columns:
      - &run_id {name: run_id, description: "{{ doc('metric_run_id') }}"}
      - {name: model, description: The best variant.}
      - {name: date, description: The day on which the period ends.}
      - name: gain
        description: >-
          What timing gained over holding the mean position, after costs and from the first price that could be had,
          as a mean over tickers and horizons.
      - {name: round_trips, description: What was traded as the period began.}
      - {name: calendar_days, description: The length of the period.}
      - {name: total_gain, description: The sum of the gains so far.}

  - name: search_variants
    description: One row per run that scored ten or more variants, and variant. Nothing here allows for the search.
    columns:
      - *run_id
      - {name: model, description: The variant.}
      - {name: place, description: "The variant's rank by Sharpe ratio, from 1."}
      - {name: sharpe, description: "The yearly Sharpe ratio of its gain over holding its mean position, after costs."}
      - {name: gain_a_year, description: That gain in a year.}
