comment on table results.revenue_reasons is
'One row per revenue run, cohort, firm and feature among the three that moved it most. All firms of the newest cohort
have them, and the first 100 of each other.';

alter table results.revenue_reasons add column peer_value double;
comment on column results.revenue_reasons.peer_value is
'The median of the feature in the cohort and the firm''s 2-digit industry; NULL if under five firms have a value.';

alter table results.revenue_reasons add column reason varchar;
comment on column results.revenue_reasons.reason is 'The feature, its value and that of the peers, in words.';
