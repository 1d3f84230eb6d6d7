insert into incoming_filings by name
select distinct on (accession)
    * exclude (period),
    getvariable('simulated') as simulated
from submissions
where accession is not null and cik is not null and form is not null and filed is not null;

insert into incoming_facts by name
select numbers.*
from numbers
inner join submissions on numbers.accession = submissions.accession
where
    isfinite(numbers.value)
    and numbers.quarters between 0 and 4
    and (
        numbers.period_end <= coalesce(submissions.period, submissions.filed)
        or numbers.tag = 'EntityCommonStockSharesOutstanding'
    );

select
    (select count(distinct row(file_id, scan_id, line)) from reject_errors)
    + (select count(*) from submissions anti join incoming_filings using (accession))
    + (
        select count(*)
        from numbers
        left join incoming_filings using (accession)
        where
            incoming_filings.cik is null
            or numbers.period_end is null
            or numbers.quarters is null
            or isfinite(numbers.value) is not true
    ) as rejected,
    (select year(median(filed)) || 'q' || quarter(median(filed)) from incoming_filings) as filed_in;
