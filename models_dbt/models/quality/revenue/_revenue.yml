models:
  - name: sec_audit
    description: >-
      One row per year of filing. The shares are over each US 10-K's own year as first filed, and a balance sheet
      balances within 0.5% of assets.
    columns:
      - { name: year, description: The year of filing. }
      - { name: filings, description: Filings of any form. }
      - { name: filers, description: Firms that made them. }
      - { name: us_10ks, description: Original 10-Ks of US filers. }
      - { name: simulated, description: True if any of the filers were made up. }
      - { name: firm_years, description: Firm-years that they gave. }
      - { name: sheets_with_totals, description: Those with assets and a total of liabilities and equity. }
      - { name: totals_agree, description: The share of those whose two totals agree. }
      - { name: sheets_with_parts, description: "Those with assets, liabilities and equity." }
      - { name: parts_add_up, description: The share of those whose parts add up to the assets. }
