models:
  - name: features_revenue
    description: >-
      One row per firm and cohort, from what was filed by the decision date. Only the firm_ columns are features;
      staging.revenue_feature_list lists them.
    data_tests: [{ one_row_per: { arguments: { keys: [cik, cohort] } } }]
    columns:
      - { name: cik, description: The filer's Central Index Key. }
      - &cohort { name: cohort, description: The year of the decision date. }
      - &decision_date { name: decision_date, description: The day at whose end the firms are ranked. }
      - { name: period_end, description: The end of the fiscal year that the features describe. }
      - { name: filed, description: The day of that year's 10-K. }
      - { name: name, description: The filer's name. }
      - { name: sic, description: Its four-digit industry code. }

  - name: revenue_macro
    description: >-
      One row per cohort and macro descriptor, as known on the decision date: 29 from nine FRED series. The level of
      an index is its yearly log growth in percent.
    data_tests: [{ one_row_per: { arguments: { keys: [cohort, descriptor] } } }]
    columns:
      - *cohort
      - *decision_date
      - { name: descriptor, description: "Its name: macro_, a topic, and level, change or volatility." }
      - { name: value, description: Its value. }
      - { name: revised, description: "True if its series has no vintages, so that it holds later revisions." }
