-- Where the time went, when the archive holds just one run.
select
    send_share, receive_share, status_share, internal_share, application_share, polling_share,
    polling_s, execute_s, execute_good_s
from runs
where (select count(*) from runs) = 1
