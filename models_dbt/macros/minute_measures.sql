{# Aggregate over days: the standard error of sum(total) / sum(n), clustered by day (Liang and Zeger, 1986).
   Minutes of one day share its volatility and its trend, so they are not independent trials. #}
{% macro clustered_se(total, n) -%}
    {%- set mean = 'sum(' ~ total ~ ') / sum(' ~ n ~ ')' -%}
    if(count(*) < 2, null, sqrt(count(*) * greatest(
        var_samp({{ total }}) - 2 * {{ mean }} * covar_samp({{ total }}, {{ n }}) + pow({{ mean }}, 2) * var_samp({{ n }}), 0
    )) / sum({{ n }}))
{%- endmacro %}

{# The accuracy of the calls in `relation`, one row per model and `keys`. Unchanged closes are only counted. #}
{% macro minute_measures(relation, keys) -%}
    with moved as (
        select {{ keys }}, model, date, called_up, p_up, y_true > 0 as went_up
        from {{ relation }}
        where y_true != 0
    ),

    days as (
        select
            {{ keys }}, model, date,
            count(*) as calls,
            count_if(called_up = went_up)::double as hits,
            count_if(went_up)::double as ups,
            count_if(called_up) as up_calls,
            count_if(called_up and went_up) as true_ups,
            -sum(ln(if(went_up, p_up, 1 - p_up) + 1e-15)) as loss
        from moved
        group by {{ keys }}, model, date
    ),

    compared as (
        select
            *,
            hits - if(sum(2 * ups - calls) over (partition by {{ keys }}, model) > 0, ups, calls - ups) as over_majority,
            hits - max(if(model = 'reversal', hits, null)) over (partition by {{ keys }}, date) as over_reversal
        from days
    ),

    totals as (
        select
            {{ keys }}, model,
            sum(calls)::bigint as n,
            count(*) as n_days,
            sum(hits) / n as accuracy,
            {{ clustered_se('hits', 'calls') }} as accuracy_se,
            {{ majority('sum(ups) / n') }} as majority_rate,
            {%- for rival in ['majority', 'reversal'] %}
                sum(over_{{ rival }}) / n as edge_over_{{ rival }},
                {{ clustered_se('over_' ~ rival, 'calls') }} as edge_over_{{ rival }}_se,
            {%- endfor %}
            sum(true_ups) / nullif(sum(up_calls), 0) as precision,
            sum(true_ups) / nullif(sum(ups), 0) as recall,
            2 * sum(true_ups) / nullif(sum(up_calls) + sum(ups), 0) as f1,
            sum(loss) / n as log_loss,
            if(log_loss is null, null, {{ clustered_se('loss', 'calls') }}) as log_loss_se
        from compared
        group by {{ keys }}, model
    ),

    areas as (
        select
            {{ keys }}, model,
            {{ rank_sum_u('place', 'went_up') }} / nullif(count_if(went_up) * count_if(not went_up), 0) as auc
        from (select *, {{ mid_rank('p_up', keys ~ ', model') }} as place from moved where p_up is not null)
        group by {{ keys }}, model
    ),

    unchanged as (
        select
            {{ keys }}, model,
            count_if(y_true = 0)::bigint as n_unchanged,
            {{ share('if(y_true = 0, called_up, null)') }} as unchanged_called_up
        from {{ relation }}
        group by {{ keys }}, model
    )

    select *
    from totals
    left join areas using ({{ keys }}, model)
    inner join unchanged using ({{ keys }}, model)
    inner join (select run_id, simulated from {{ source('results', 'runs') }}) using (run_id)
    order by {{ keys }}, model
{%- endmacro %}

{# A row of metrics.minute_verdicts in plain words. #}
{% macro minute_sentence() -%}
    format('{}{}, {}: ', ticker, if(simulated, ' (simulated)', ''), model) || concat_ws(
        ' ',
        if(n_days < 10, format('no evidence of skill in {} test days. A test needs at least 10.', n_days), concat_ws(
            ' ',
            format('right on {:.2f}% of {:,} moves,', 100 * accuracy, n),
            {%- for column, rival, edge in [
                ('direction', 'the majority class', 'edge_over_majority'),
                ('beats_reversal', 'reversing the last move', 'edge_over_reversal'),
            ] %}
                case {{ column }} when 'skill' then 'better than' when 'worse' then 'worse than' else 'no clear gain on' end,
                format('{{ rival }} ({:.2f}%){{ '.' if loop.last else ' and' }}', 100 * (accuracy - {{ edge }})),
            {%- endfor %}
            case money when 'skill' then 'It makes money' when 'worse' then 'It loses money' else 'No evidence of profit' end,
            format('at {:.2f} bps a round trip; it breaks even at {:.2f}, or {:.2f} a minute late.',
                cost_bps, break_even_bps, delayed_break_even_bps)
        )),
        if(
            weakest_p * trials_so_far > 0.05,
            format('Not all of it survives the {:,} configurations tried on this ticker.', trials_so_far),
            null
        )
    )
{%- endmacro %}
