models:
  - name: targets_revenue
    description: "One row per firm and cohort, with the outcome of its next fiscal year where there is one."
    data_tests: [{ one_row_per: { arguments: { keys: [cik, cohort] } } }]
    columns:
      - { name: cik, description: The filer's Central Index Key. }
      - { name: cohort, description: The year of the decision date. }
      - { name: decision_date, description: The day at whose end the firms are ranked. }
      - { name: outcome_period_end, description: The end of the next fiscal year. }
      - { name: sic2, description: The two-digit industry code. }
      - { name: growth, description: "That year's revenue over this year's, less 1." }
      - { name: from_one_filing, description: True if both revenues come from one filing. }
      - { name: peer_count, description: "Other firms of that industry whose year ends within 92 days, filed by known_on." }
      - { name: peer_median, description: "Their median growth; NULL with fewer than 20." }
      - { name: outperform, description: "True if it outgrew its peers' median; NULL without a label." }
      - { name: known_on, description: The first decision date on or after the outcome's filing. }
