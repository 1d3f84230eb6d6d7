{{ config(materialized='view') }}

with forms (form, suffix, template, wording) as (
    values
        ('level', '', '@_0', ''),
        ('change', '_change', '@_0 - @_1', ' Its change from the year before.'),
        ('lag1', '_lag1', '@_1', ' Its value a year earlier.'),
        ('lag2', '_lag2', '@_2', ' Its value two years earlier.'),
        (
            'peers', '_vs_peers', 'case when count(@_0) over peers >= 5 then @_0 - median(@_0) over peers end',
            ' Less the median of the cohort in its 2-digit industry.'
        )
)

select
    'firm_' || measures.measure || forms.suffix as feature,
    measures.family,
    measures.label,
    measures.unit,
    forms.form,
    measures.description || forms.wording as description,
    replace(forms.template, '@', measures.measure) as expression
from {{ ref('revenue_measures') }} as measures
inner join forms on list_contains(string_split(measures.forms, ' '), forms.form)
