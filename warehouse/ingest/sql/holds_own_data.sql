-- Simulated filings are loaded as real ones are, so for them the filings tell and not the ledger.
select
    exists (
        from meta.loads
        where error is null and kind not in ('sec', 'remove') and source not in ($demo_source, 'simulation')
    )
    or exists (from raw.sec_filings where not simulated) as holds_own_data
