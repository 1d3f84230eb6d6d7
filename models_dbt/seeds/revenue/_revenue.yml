seeds:
  - name: sec_metrics
    description: One row per metric that is read from filings.
    columns:
      - { name: metric, description: The metric., data_tests: [unique] }
      - { name: statement, description: "income, balance or cash_flow. A balance is an instant." }
      - { name: unit, description: USD or shares. }
      - { name: is_interim, description: True if a load keeps it from 10-Qs too. }
      - { name: description, description: What it measures. }

  - name: sec_tags
    description: One row per metric and way of reading it from a filing.
    columns:
      - name: metric
        description: The metric.
        data_tests:
          - relationships:
              description: each metric is in sec_metrics.csv
              arguments: { to: "ref('sec_metrics')", field: metric }
      - { name: priority, description: The lowest that a filing has is used. For revenue it only breaks ties. }
      - { name: tag, description: "An XBRL tag; A+B is their sum, and needs both." }
      - { name: last_resort, description: True if it is used only when the filing has no other. }

  - name: revenue_measures
    description: "One row per measure of a firm's year, from which the features are generated."
    columns:
      - { name: family, description: The group that it belongs to. }
      - { name: measure, description: "Its name, without firm_.", data_tests: [unique] }
      - { name: forms, description: "The features made from it: level, change, lag1, lag2, peers." }
      - { name: label, description: "What a reason calls it. For the unit growth, the thing that grows." }
      - { name: unit, description: "How a reason words its value: growth, percent, number or flag." }
      - { name: formula, description: "SQL over the year's metrics; prior and prior2 are the two years before." }
      - { name: description, description: What it measures. }
