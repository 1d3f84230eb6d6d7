models:
  - name: features_ranking_fundamental
    description: >
      One row per ranked stock and decision date, from 10-Ks and 10-Qs as filed by then. Flows are of the trailing twelve
      months, and no figure is over 15 months old. A high value is expected to earn more.
    columns:
      - { name: ticker, description: The symbol. }
      - { name: feature_date, description: The decision date. }
      - { name: small_size, description: "Minus the log of the market value: the close as traded times the shares." }
      - { name: book_to_price, description: Equity over market value. }
      - { name: earnings_to_price, description: Net income over market value. }
      - { name: sales_to_price, description: Revenue over market value. }
      - { name: cash_flow_to_price, description: Cash flow from operations over market value. }
      - { name: gross_profitability, description: Gross profit over assets. }
      - { name: return_on_equity, description: "Net income over equity, where that is positive." }
      - { name: low_asset_growth, description: Minus the growth of assets over a year. }
      - { name: low_accruals, description: "Cash flow from operations less net income, over assets." }
      - { name: low_net_issuance, description: Minus the log growth of the diluted shares over a year. }
      - { name: earnings_surprise, description: "The quarter's net income less that of a year earlier, in standard deviations." }
      - { name: revenue_growth, description: The growth of revenue over a year. }
      - { name: revenue_score, description: The revenue study's walk-forward score of the firm's last cohort. }
