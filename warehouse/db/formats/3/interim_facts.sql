comment on column raw.sec_facts.quarters is
'The period''s length: 0 for an instant, 1 for a quarter, 2 or 3 for a year to date, 4 for a year.';
