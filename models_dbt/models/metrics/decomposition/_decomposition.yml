models:
  - name: leak_worth
    description: >
      One row per whole-series run, ticker and model: its errors beside those of its causal twin and of "tomorrow equals
      today", all on the same days.
    columns:
      - { name: run_id, description: "The whole-series run." }
      - { name: causal_run_id, description: "Its causal twin." }
      - { name: ticker, description: "The symbol." }
      - { name: model, description: "The model's name." }
      - { name: n, description: "Test days." }
      - { name: whole_series_mae, description: "The mean absolute error of the price, with the leak." }
      - { name: causal_mae, description: "The mean absolute error of the price without the leak." }
      - { name: naive_mae, description: "The mean absolute error of forecasting no change." }
      - { name: whole_series_rmse, description: "The root mean squared error of the price, with the leak." }
      - { name: causal_rmse, description: "The root mean squared error of the price without the leak." }
      - { name: naive_rmse, description: "The root mean squared error of forecasting no change." }
      - { name: whole_series_mape, description: "The mean absolute error as a fraction of the price, with the leak." }
      - { name: causal_mape, description: "The mean absolute percentage error without the leak." }
      - { name: naive_mape, description: "The mean absolute percentage error of forecasting no change." }
      - { name: whole_series_hit_rate, description: "The share of directions called right, with the leak." }
      - { name: causal_hit_rate, description: "The hit rate without the leak." }
      - { name: error_hidden, description: "The share of the causal MAE that the leak takes away." }
      - name: leak_share
        description: >
          The share of the whole-series lead over the naive MAE that the causal twin does not keep; 1 if it keeps none.
          NULL if there is no lead.
