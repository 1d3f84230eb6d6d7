with verdicts as (
    select
        *,
        list_contains([direction, magnitude, money], 'skill') as has_skill,
        count(*) over () > $most as many
    from metrics.verdicts
    where run_id = $run_id and not is_baseline
),

summaries as (
    select
        model,
        horizon,
        count(distinct ticker) as tickers,
        concat_ws(
            ', ',
            format('{:,} ticker{}', tickers, if(tickers = 1, '', 's')) || if(bool_or(simulated), ' (simulated)', ''),
            model,
            if(horizon > 1, horizon || ' days ahead', null)
        ) || ': ' || case
            when count(direction) = 0 then regexp_extract(min(sentence), '.*: (.*)', 1)
            when bool_or(has_skill) then format('evidence of skill in {} of {:,} tries.', count_if(has_skill), count(*))
            else format(
                'no evidence of skill in any of {:,} tries. An edge under {:.1f} points could have been missed.',
                count(*), 100 * median(detectable_edge)
            )
        end as line
    from verdicts
    where many
    group by model, horizon
),

lines as (
    select
        1 as part,
        row_number() over (order by horizon, model) as place,
        line
    from summaries
    union all
    select
        2 as part,
        row_number() over (
            order by many and not too_good_to_be_true, ticker, horizon, model, seed, fold_offset
        ) as place,
        sentence as line
    from verdicts
    where not many or has_skill or too_good_to_be_true
    qualify place <= $most
    union all
    select
        3 as part,
        1 as place,
        'metrics.verdicts has every row.' || if(
            survivor_biased, ' The tickers came without membership dates, so the list favours survivors.', ''
        ) as line
    from results.runs
    where run_id = $run_id and (select count(*) from summaries) > 0
)

select line from lines
order by part, place
