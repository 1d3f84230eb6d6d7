-- Holds a view of each of the user's tables, whether dbt has run or not.
create schema if not exists staging;

-- One row per table that the user loaded.
create table raw.user_tables (
    name varchar not null, -- Its name. Features read it as staging.my_NAME.
    keyed_by varchar not null, -- What a row is about: ticker, cik or market.
    number_columns varchar[] not null, -- The columns of numbers, each of which is a feature.
    text_columns varchar[] not null, -- The other columns.
    max_age_days integer not null -- For how many days after it became public a row is used.
);

-- One row per table of the user's, entity, date and revision.
create table raw.user_rows (
    name varchar not null, -- The table.
    entity varchar not null, -- The ticker or the CIK; empty in a table of the whole market.
    date date not null, -- The day that the row is about; in a file with no date, the day of its known_at.
    stated_at timestamptz not null, -- When its file says that it became public.
    known_at timestamptz not null, -- The same, or the time of the load that changed its values.
    numbers map (varchar, double) not null, -- Its numbers, by column.
    texts map (varchar, varchar) not null, -- Its text, by column.
    load_id varchar not null -- The load that delivered it.
);

-- One row per delivered row of a table of the user's.
create table meta.delivered_rows (
    load_id varchar not null, -- The change.
    step integer not null, -- As in meta.change_steps.
    entity varchar not null, -- As in raw.user_rows.
    date date not null, -- As in raw.user_rows.
    stated_at timestamptz not null, -- As in raw.user_rows.
    numbers map (varchar, double) not null, -- As in raw.user_rows.
    texts map (varchar, varchar) not null -- As in raw.user_rows.
);
