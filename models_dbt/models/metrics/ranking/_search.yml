models:
  - name: ranking_search
    description: One row per run that scored ten or more variants of a ranking signal, about the best of them.
    columns:
      - {name: run_id, description: "{{ doc('metric_run_id') }}"}
      - {name: model, description: The variant whose rank IC has the highest t.}
      - {name: variants, description: How many the file has.}
      - {name: spa_p, description: "The p-value of Hansen's test of superior predictive ability, that no variant's rank IC is above 0."}
      - {name: deflated_sharpe, description: "The deflated Sharpe ratio of its rank IC by date."}
      - {name: overfitting, description: "How often the best in one half of the dates is in the worse half of the variants in the other."}
