{{ config(materialized='view', alias='ranking_fundamental') }}

{% set metrics = ['revenue', 'gross_profit', 'net_income', 'operating_cash_flow', 'accruals', 'assets', 'equity'] %}
{% set others = {
    'net_issuance': ref('share_counts'), 'surprise': ref('earnings_surprises'), 'score': ref('revenue_outlook')
} %}

with known as (
    select
        stocks.ticker,
        stocks.feature_date,
        {% for name in metrics + others | list -%}
            case
                when {{ is_fresh('last_' ~ name ~ '.period_end', 'stocks.feature_date') }}
                    then last_{{ name }}.{{ name if name in others else 'value' }}
            end as {{ name }},
        {% endfor -%}
        last_revenue.year_before as revenue_before,
        last_assets.year_before as assets_before
    from {{ ref('ranked_stocks') }} as stocks
    {% for name in metrics -%}
        asof left join (from {{ ref('trailing_figures') }} where metric = '{{ name }}') as last_{{ name }}
            on stocks.cik = last_{{ name }}.cik and stocks.as_of >= last_{{ name }}.known_at
    {% endfor -%}
    {% for name, relation in others.items() -%}
        asof left join {{ relation }} as last_{{ name }}
            on stocks.cik = last_{{ name }}.cik and stocks.as_of >= last_{{ name }}.known_at
    {% endfor %}
),

-- A firm is not sold for a fiftieth of its book: the count is then of another class, as Berkshire's is of its A shares.
priced as (
    select
        known.*,
        case when market.market_value * 50 > coalesce(known.equity, 0) then market.market_value end as price,
        case when known.assets > 0 then known.assets end as base
    from known
    left join {{ ref('market_values') }} as market using (ticker, feature_date)
)

select
    ticker,
    feature_date,
    -ln(price) as small_size,
    equity / price as book_to_price,
    net_income / price as earnings_to_price,
    revenue / price as sales_to_price,
    operating_cash_flow / price as cash_flow_to_price,
    gross_profit / base as gross_profitability,
    case when equity > 0 then net_income / equity end as return_on_equity,
    case when assets_before > 0 then 1 - base / assets_before end as low_asset_growth,
    -accruals / base as low_accruals,
    -net_issuance as low_net_issuance,
    surprise as earnings_surprise,
    case when revenue_before > 0 then revenue / revenue_before - 1 end as revenue_growth,
    score as revenue_score
from priced
