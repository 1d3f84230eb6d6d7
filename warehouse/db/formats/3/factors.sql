-- One row per factor, frequency and period. The source rewrites its history, so these explain returns afterwards
-- and are never features.
create table raw.factor_returns (
    date date not null, -- The trading day, or the last calendar day of the month.
    frequency varchar not null, -- daily or monthly.
    factor varchar not null, -- market, size, value, profitability, investment, momentum, reversal or risk_free.
    value double not null, -- The return over the period, as a fraction. The market's is less the risk-free rate.
    known_at timestamptz not null, -- The instant of the load, by which this version was public.
    load_id varchar not null -- The load that delivered it.
);
