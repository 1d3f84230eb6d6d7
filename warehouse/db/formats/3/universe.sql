alter table raw.universe add column sector varchar;
comment on column raw.universe.sector is 'The sector during the spell; NULL if not given.';

alter table raw.universe add column cik bigint;
comment on column raw.universe.cik is 'The number under which the firm files with the SEC; NULL if not given.';

alter table raw.universe add column delisting_return double;
comment on column raw.universe.delisting_return is
'What a holder made after the last close, as a fraction: -1 is a total loss. NULL if not given.';
