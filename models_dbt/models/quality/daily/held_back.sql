with unexplained as (
    select
        ticker,
        min(date) as date,
        format(
            'the price moved {:+.0f}% overnight on {}, which may be an unadjusted split. Run `foldhouse declare {} {} '
            || '--split RATIO`, or `--real` if the move was real',
            100 / arg_min(fall, date) - 100, min(date), ticker, min(date)
        ) as reason
    from {{ ref('overnight_jumps') }}
    where split is null
    group by ticker
),

sizes as (
    select
        ticker,
        count(*) as bars
    from {{ source('raw', 'daily_bars') }}
    group by ticker
),

mostly_faulty as (
    select
        faults.ticker,
        min(faults.date) as date,
        format('{} of its {} bars were set aside, most for: {}', count(*), sizes.bars, mode(faults.reason)) as reason
    from {{ ref('bar_faults') }} as faults
    inner join sizes on faults.ticker = sizes.ticker
    where faults.set_aside
    group by faults.ticker, sizes.bars
    having count(*) > sizes.bars / 2
)

select * from unexplained
union all
select * from mostly_faulty
where mostly_faulty.ticker not in (select unexplained.ticker from unexplained)
