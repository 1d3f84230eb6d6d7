with counts as (
    select
        *,
        case
            when tag = 'EntityCommonStockSharesOutstanding' then 'cover'
            when quarters = 0 then 'balance'
            else 'average'
        end as kind,
        max(month_end) over (partition by accession) as newest
    from {{ source('raw', 'sec_facts') }}
    where
        {{ is_of_a_member() }} and value > 0 and tag in (
            select unnest([tags.tag, tags.metric]) from {{ ref('sec_tags') }} as tags
            where tags.metric in ('shares_outstanding', 'diluted_shares')
        )
),

-- The shortest period's average is the most recent one.
readings as (
    select
        cik,
        known_at,
        accession,
        max(period_end) as period_end,
        max(value) filter (kind = 'cover') as on_cover,
        arg_max(value, (month_end, value)) filter (kind = 'balance' and month_end > newest - 100) as on_balance_sheet,
        arg_max(value, (month_end, -quarters, value)) filter (
            kind = 'average' and month_end > newest - 100
        ) as average,
        arg_max(value, (month_end, -quarters, value)) filter (
            kind = 'average' and month_end between newest - 465 and newest - 330
        ) as average_year_before
    from counts
    group by all
),

compared as (
    select
        *,
        list_aggregate(flatten(list([on_cover, on_balance_sheet, average]) over lately), 'quantile_disc', 0.5) as usual
    from readings
    window lately as (partition by cik order by known_at, accession rows 4 preceding)
),

-- Filers slip between units and thousands, which no split comes near.
in_scale as (
    select
        * replace (
            {% for name in ['on_cover', 'on_balance_sheet', 'average', 'average_year_before'] -%}
                case when {{ size_of(name ~ ' / usual') }} < ln(200) then {{ name }} end as {{ name }}
                {{- ',' if not loop.last }}
            {% endfor %}
        )
    from compared
)

select
    cik,
    known_at,
    timezone('America/New_York', known_at)::date as filed,
    period_end,
    -- The average covers all classes of shares. A count far below it is of one class only.
    coalesce(
        case when on_cover >= coalesce(average, 0) / 2 then on_cover end,
        case when on_balance_sheet >= coalesce(average, 0) / 2 then on_balance_sheet end,
        average
    ) as shares,
    -- A filing restates its own comparison for splits.
    ln(average / average_year_before) as net_issuance
from in_scale
where shares is not null
qualify
    period_end = max(period_end) over (partition by cik order by known_at)
    and accession = max(accession) over (partition by cik, known_at, period_end)
