{{ config(alias='ranking') }}

with outcomes as (
    select
        ticker,
        feature_date,
        ranked.sector,
        held.exit_date,
        (1 + held.price_return) * (1 + coalesce(held.known_delisting, 0)) - 1 as outcome
    from {{ ref('holding_returns') }} as held
    inner join {{ ref('ranked_stocks') }} as ranked using (ticker, feature_date)
    where held.obstacle is null and held.price_return is not null
),

{% for group, keys in {'sectors': 'feature_date, sector', 'markets': 'feature_date'}.items() %}
    {{ group }} as (
        select
            {{ keys }},
            count(*) - 1 as peers,
            {{ middle_values('outcome') }} as middle
        from outcomes
        group by {{ keys }}
    ),
{% endfor %}

compared as (
    select
        outcomes.*,
        case
            when sectors.peers >= 10 then {{ median_without('outcome', 'sectors.middle', 'sectors.peers') }}
            else {{ median_without('outcome', 'markets.middle', 'markets.peers') }}
        end as peer_median
    from outcomes
    inner join markets using (feature_date)
    left join sectors using (feature_date, sector)
)

select
    ticker,
    feature_date,
    exit_date as known_on,
    outcome,
    peer_median,
    outcome - peer_median as y
from compared
where peer_median is not null
