-- One row per load, fetch, removal or declaration that changed the raw tables.
create table meta.changes (
    load_id varchar not null, -- Its name, as in meta.loads.
    position bigint not null, -- Its place in the order of changes, whatever the clock said.
    kind varchar not null, -- What was loaded, or remove or declare.
    summary varchar not null, -- What it was about, in a few words.
    is_traced boolean not null, -- False if it is from before format 3, when deliveries were not kept.
    undone_at timestamptz -- When it was taken back; NULL while it stands.
);

-- One row per change and each ticker, series or filing that it delivered or touched.
create table meta.change_subjects (
    load_id varchar not null, -- The change.
    family varchar not null, -- The group of raw tables, such as prices or filings.
    subject varchar not null, -- The ticker, series or other key within that family.
    is_new boolean not null -- True if the family had no row of it before, so that undo deletes them all.
);

-- One row per raw row that a change added or removed, bars apart.
create table meta.change_rows (
    load_id varchar not null, -- The change.
    family varchar not null, -- As in meta.change_subjects.
    subject varchar not null, -- As in meta.change_subjects.
    relation varchar not null, -- The table that the row belongs to.
    fate varchar not null, -- added or removed.
    content json not null -- The row.
);

-- One row per step of a change, with what is needed to take the step again once an earlier change is undone.
create table meta.change_steps (
    load_id varchar not null, -- The change.
    step integer not null, -- The step's place in it.
    family varchar not null, -- As in meta.change_subjects.
    subject varchar not null, -- As in meta.change_subjects.
    action varchar not null, -- land, remove or declare.
    arguments json not null, -- The source and the options.
    stored_from timestamptz, -- The first bar of a delivery that was stored as it came, and so needs no copy; else NULL.
    stored_to timestamptz -- Its last bar.
);

-- One row per delivered daily bar, for each step whose bars were not stored as they came.
create table meta.delivered_bars (
    load_id varchar not null, -- The change.
    step integer not null, -- As in meta.change_steps.
    date date not null, -- The trading day.
    open double, -- As in raw.daily_bars.
    high double, -- As in raw.daily_bars.
    low double, -- As in raw.daily_bars.
    close double, -- As in raw.daily_bars.
    adj_close double, -- As in raw.daily_bars.
    volume double, -- As in raw.daily_bars.
    dividend double, -- As in raw.daily_bars.
    split double, -- As in raw.daily_bars.
    lost boolean -- True if it lost to another bar for the same day.
);

-- One row per delivered minute bar, for each step whose bars lie between others.
create table meta.delivered_minutes (
    load_id varchar not null, -- The change.
    step integer not null, -- As in meta.change_steps.
    starts_at timestamptz not null, -- The instant at which the minute began.
    open double, -- As in raw.minute_bars.
    high double, -- As in raw.minute_bars.
    low double, -- As in raw.minute_bars.
    close double, -- As in raw.minute_bars.
    volume double, -- As in raw.minute_bars.
    vwap double, -- As in raw.minute_bars.
    trade_count double -- As in raw.minute_bars.
);

-- One row per delivered value of a macro series or a factor.
create table meta.delivered_values (
    load_id varchar not null, -- The change.
    step integer not null, -- As in meta.change_steps.
    period date not null, -- As in raw.macro_values.
    vintage date, -- As in raw.macro_values.
    value double -- As in raw.macro_values.
);

-- One row per version of a minute bar that a later load replaced or dropped.
create table raw.minute_bars_history (
    ticker varchar not null, -- The symbol.
    starts_at timestamptz not null, -- The instant at which the minute began.
    open double, -- The first price of the minute.
    high double, -- The highest price of the minute.
    low double, -- The lowest price of the minute.
    close double not null, -- The last price of the minute.
    volume double, -- Shares traded.
    vwap double, -- The volume-weighted price; NULL if the source has none.
    trade_count double, -- The number of trades; NULL if the source has none.
    known_at timestamptz not null, -- The instant at which the bar became public.
    load_id varchar not null, -- The load that delivered this version.
    replaced_by varchar not null -- The load or removal that retired it.
);

insert into meta.changes
select
    load_id,
    row_number() over (order by load_id) as position,
    any_value(kind) as kind,
    min(subject) || if(count(distinct subject) > 1, ' and ' || (count(distinct subject) - 1) || ' more', '') as summary,
    false as is_traced,
    null as undone_at
from meta.loads
where error is null
group by load_id
having sum(added + replaced) > 0;

insert into meta.change_subjects
select
    load_id,
    kind as family,
    subject,
    min(rows_before) = 0 as is_new
from meta.loads
where error is null and kind in ('prices', 'minutes', 'macro') and load_id in (select changes.load_id from meta.changes)
group by load_id, kind, subject;

-- A load that found the universe empty is the whole of it until the next.
insert into meta.change_subjects
select
    load_id,
    kind as family,
    kind as subject,
    rows_before = 0 as is_new
from meta.loads
where error is null and kind = 'universe' and load_id in (select changes.load_id from meta.changes);
