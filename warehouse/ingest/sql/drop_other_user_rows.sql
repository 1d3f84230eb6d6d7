delete from raw.user_rows
where name = $name and not exists (
    select 1
    from compared
    where
        compared.fate = 'same' and compared.entity = user_rows.entity
        and compared.date = user_rows.date and compared.known_at = user_rows.known_at
)
