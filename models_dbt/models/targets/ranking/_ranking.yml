models:
  - name: targets_ranking
    description: One row per ranked stock and decision date that could be bought, and whose outcome is known.
    columns:
      - { name: ticker, description: The stock. }
      - { name: feature_date, description: The decision date. }
      - { name: known_on, description: The day at whose close it is sold. }
      - { name: outcome, description: "The simple return from entry to exit, with a delisting return that was known by then." }
      - { name: peer_median, description: "The median outcome of the others in its sector, or of all others if those are under 10." }
      - { name: "y", description: The outcome less that median. Models learn its rank within the date. }

unit_tests:
  - name: a_stock_is_no_peer_of_itself_nor_one_that_could_not_be_bought
    model: targets_ranking
    given:
      - input: ref('ranked_stocks')
        rows:
          - { ticker: A, feature_date: 2024-01-31 }
          - { ticker: B, feature_date: 2024-01-31 }
          - { ticker: C, feature_date: 2024-01-31 }
      - input: ref('holding_returns')
        rows:
          - { ticker: A, feature_date: 2024-01-31, price_return: 0.5 }
          - { ticker: B, feature_date: 2024-01-31, price_return: 0, known_delisting: -0.25 }
          - { ticker: C, feature_date: 2024-01-31, price_return: 1, obstacle: halt }
    expect:
      rows:
        - { ticker: A, "y": 0.75 }
        - { ticker: B, "y": -0.75 }
