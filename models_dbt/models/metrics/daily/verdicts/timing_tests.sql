{{ config(meta={'kept': true}) }}

-- A weight's reach is the share of a true edge that its test would see. Calls that change sides once have none.
with questions as (
    select
        {{ series_key() }},
        n_periods,
        by_day,
        unnest(['direction', 'magnitude', 'money']) as question,
        unnest([
            call_reach > 0.1 and n_moves / stride * (1 - majority_rate) * (1 - {{ majority('call_rate') }}) >= 5,
            size_reach > 0.1,
            position_reach > 0.1 and late_position_statistic is not null
        ]) as is_testable,
        unnest([hit_rate, r2, null]) as score,
        unnest([hit_rate - majority_rate, r2, per_year * (gross - round_trips * cost_bps / 1e4)]) as effect,
        unnest([
            hit_rate - 1 / n_moves > majority_rate, gain_without_best_day > 0, intercept > 0
        ]) as is_ahead,
        unnest([
            0.5 / nullif(n_moves * call_reach * sqrt(call_rate * (1 - call_rate)), 0),
            1 / nullif(size_reach * size_scale, 0),
            per_year / nullif(position_reach, 0)
        ]) as unit,
        -- The signs of outcomes overlap. Returns are split into steps, which do not.
        unnest([stride, 1, 1]) as overlap,
        unnest([null, null, cost_bps]) as cost_bps,
        unnest([null, null, 1e4 * gross / nullif(round_trips, 0)]) as break_even_bps,
        case when has_opens then 'the next open' else 'the next close' end as entry,
        -- A close that bounces between bid and ask makes any bet against the last move look right.
        coalesce(isfinite(lean) and lean * sqrt(n) < -3, false) as is_contrarian,
        unnest([coalesce(late_position_statistic, 0), coalesce(late_size_statistic, 0), null]) as late_statistic
    from {{ ref('timing_sums') }}
),

listed as (
    select
        * exclude (by_day),
        case when overlap > 1 then n_periods / 2 else len(by_day) - 1 end as df,
        list_transform(by_day, lambda step: step['day']) as days,
        case
            when not coalesce(is_testable, false) then null
            when question = 'direction' then list_transform(by_day, lambda step: step['direction'])
            when question = 'magnitude' then list_transform(by_day, lambda step: step['magnitude'])
            else list_transform(by_day, lambda step: step['money'])
        end as terms
    from questions
),

tested as (
    {{ evidence('listed') }}
)

select
    * exclude (is_testable, is_ahead, unit, spread, is_contrarian, late_statistic),
    spread * unit as se,
    is_ahead and effect > 0 as beats_baseline,
    case when is_contrarian then late_statistic end as first_price_statistic
from tested
