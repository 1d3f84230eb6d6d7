{#
    True if a bar closed at its exchange's daily limit, where orders queue unfilled. Prices are rounded to a tick,
    so 95% of the limit counts. Some stocks have narrower limits: there, a wide move at one price all day counts too.
#}
{% macro is_at_price_limit(bar, exchange) -%}
    {%- set move = '(' ~ bar ~ '.close / ' ~ bar ~ '.last_close - 1)' -%}
    {{ exchange }} in ('XSHG', 'XTAI', 'XKRX', 'XBKK', 'XBOM', 'XTKS') and (
        (abs({{ move }}) >= 0.0475 and {{ bar }}.high = {{ bar }}.low)
        or (
            abs({{ move }}) >= 0.95 * case
                when {{ exchange }} = 'XSHG' and {{ bar }}.ticker like '%.BJ' then 0.3
                -- The STAR Market, and ChiNext since its reform.
                when {{ exchange }} = 'XSHG' and {{ bar }}.ticker like '68%' then 0.2
                when {{ exchange }} = 'XSHG' and {{ bar }}.ticker like '30%' and {{ bar }}.date >= '2020-08-24' then 0.2
                when {{ exchange }} = 'XSHG' then 0.1
                when {{ exchange }} = 'XTAI' then case when {{ bar }}.date < '2015-06-01' then 0.07 else 0.1 end
                when {{ exchange }} = 'XKRX' then case when {{ bar }}.date < '2015-06-15' then 0.15 else 0.3 end
                when {{ exchange }} = 'XBKK' then 0.3
            end
            and coalesce({{ bar }}.close = case when {{ move }} > 0 then {{ bar }}.high else {{ bar }}.low end, true)
        )
    )
{%- endmacro %}
