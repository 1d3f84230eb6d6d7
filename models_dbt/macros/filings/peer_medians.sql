{# For each row of `firms`, the median growth of the other firms in `peers` that share the first `digits` of its
   industry code, end their year within 92 days of it, and had filed by its known_on. Each firm must be in `peers`.

   Firms with the same industry, year end and known_on share one window, which is sorted once. #}
{% macro peer_medians(firms, peers, digits) -%}
    {%- set industry = 'sic // ' ~ 10 ** (4 - digits) -%}
    with windows as (
        select distinct
            {{ industry }} as industry,
            period_end,
            known_on,
            unnest([year(period_end - 92), year(period_end + 92)]) as touches_year
        from {{ firms }}
    ),

    -- A firm that changed its year end can have two years in a window. It has one vote: the nearer year.
    votes as (
        select
            windows.industry,
            windows.period_end,
            windows.known_on,
            arg_min(
                peer.growth,
                2 * abs(peer.period_end - windows.period_end) + (peer.period_end > windows.period_end)::integer
            ) as growth
        from windows
        inner join {{ peers }} as peer
            on
                windows.industry = peer.{{ industry }}
                and windows.touches_year = year(peer.period_end)
                and abs(peer.period_end - windows.period_end) <= 92
                and {{ current_on('peer', 'windows.known_on') }}
        group by windows.industry, windows.period_end, windows.known_on, peer.cik
    ),

    middles as (
        select
            industry,
            period_end,
            known_on,
            count(*) - 1 as peer_count,
            {{ middle_values('growth') }} as middle
        from votes
        group by industry, period_end, known_on
    )

    select
        firm.cik,
        firm.month_end,
        middles.peer_count,
        {{ median_without('firm.growth', 'middle', 'peer_count') }} as peer_median
    from {{ firms }} as firm
    inner join middles
        on
            firm.{{ industry }} = middles.industry
            and firm.period_end = middles.period_end
            and firm.known_on = middles.known_on
{%- endmacro %}

{# Taking one member out of a group moves its middle by at most one place, so three values give every member's median. #}
{% macro middle_values(column) -%}
    list_sort(list({{ column }}))[count(*) // 2:count(*) // 2 + 2]
{%- endmacro %}

{# The median of a member's `peers`, which are the others in its group, from the group's `middle_values`. #}
{% macro median_without(own, middle, peers) -%}
    {%- set lower = 'if(' ~ own ~ ' <= ' ~ middle ~ '[1], ' ~ middle ~ '[2], ' ~ middle ~ '[1])' -%}
    {%- set upper = 'if(' ~ own ~ ' <= ' ~ middle ~ '[2], ' ~ middle ~ '[3], ' ~ middle ~ '[2])' -%}
    case when {{ peers }} % 2 = 1 then {{ lower }} when {{ peers }} > 0 then ({{ lower }} + {{ upper }}) / 2 end
{%- endmacro %}
