models:
  - name: reported_revenues
    description: One row per US filing and year or quarter whose revenue it shows.
    columns:
      - &cik { name: cik, description: The filer's Central Index Key. }
      - &month_end { name: month_end, description: "The month end nearest to the period's end, which names the period." }
      - { name: quarters, description: "0 for an instant, 1 for a quarter, 4 for a year." }
      - { name: period_end, description: The period's last day. }
      - { name: revenue, description: Revenue in dollars. }
      - { name: tag, description: "The tag that gave the value; A+B for a sum." }
      - &accession { name: accession, description: The filing. }
      - &filed { name: filed, description: The day on which the filing became public. }
      - &filing_number { name: filing_number, description: "The filing's place among the filer's, with amendments last within a day." }
      - &sic { name: sic, description: Its four-digit industry code. }

  - name: revenue_feature_list
    description: One row per feature of features.revenue.
    columns:
      - { name: feature, description: The column's name. }
      - { name: family, description: The group that it belongs to. }
      - { name: label, description: What a reason calls its measure. }
      - { name: unit, description: "How a reason words its value: growth, percent, number or flag." }
      - { name: form, description: "level, change, lag1, lag2 or peers." }
      - { name: description, description: What it measures. }
      - { name: expression, description: "Its SQL, where _0, _1 and _2 mark years back." }

  - name: sec_filers
    description: >-
      One row per filing. What it leaves empty comes from the filer's earlier filings, else its profile.
    columns:
      - *accession
      - *cik
      - { name: form, description: The submission type. }
      - *filed
      - *filing_number
      - { name: name, description: The filer's name. }
      - *sic
      - { name: sic_is_undated, description: "True if the code comes from a profile, which has no date." }
      - { name: is_us, description: False if its business address is known to be elsewhere. }
      - { name: simulated, description: True for a made-up filing. }

  - name: sec_statements
    description: >-
      One row per 10-K and year or balance date that it shows, with each metric and the tag that gave it.
    columns:
      - *accession
      - *month_end
      - { name: quarters, description: "4 for a year, 0 for a balance date alone." }
      - { name: period_end, description: "The year's last day; NULL for a balance date alone." }
