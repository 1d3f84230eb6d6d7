-- "Deferred revenue grew 71% (peers 9%)". A macro descriptor has no label, and goes by its name.
with labelled as (
    select
        reasons.rowid as place,
        value,
        peer_value,
        unit,
        coalesce(form, 'level') as form,
        coalesce(label, 'Economy: ' || replace(replace(feature, 'macro_', ''), '_', ' ')) as label,
        unit in ('growth', 'percent') as is_share,
        if(is_share, 100, 1) as scale,
        -- A small share keeps a decimal, so that it does not read as that of its peers.
        case when not is_share then '{:.3g}' when abs(value) < 0.3 then '{:.1f}' else '{:,.0f}' end as digits,
        case when not is_share then '' when form in ('change', 'peers') then ' points' else '%' end as suffix
    from results.revenue_reasons as reasons
    left join staging.revenue_feature_list using (feature)
    where run_id = $run_id
),

worded as (
    select
        place,
        label || if(unit = 'growth', ': growth', '') as noun,
        format(digits, scale * value) || suffix as signed,
        format(digits, scale * abs(value)) || suffix as size,
        case
            when unit = 'flag' then label || if(value > 0, ' reported', ' not reported')
            when form = 'peers' then concat_ws(' ', noun, size, if(value < 0, 'below', 'above'), 'peers')
            when form = 'change' then concat_ws(' ', noun, if(value < 0, 'down', 'up'), size, 'on the year')
            when form = 'lag1' then concat_ws(' ', noun, signed, 'a year earlier')
            when form = 'lag2' then concat_ws(' ', noun, signed, 'two years earlier')
            when unit = 'growth' then concat_ws(' ', label, if(value < 0, 'fell', 'grew'), size)
            else concat_ws(' ', noun, signed)
        end || case
            when peer_value is null or unit is null or unit = 'flag' or form = 'peers' then ''
            else ' (peers ' || format(digits, scale * peer_value) || suffix || ')'
        end as words
    from labelled
    where value is not null
)

update results.revenue_reasons set reason = worded.words from worded where revenue_reasons.rowid = worded.place
