-- Usage in each reporting year, latest first.
-- public: year_name
select * from usage_yearly order by year desc
