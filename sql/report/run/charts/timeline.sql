-- A run step by step: time-weighted means with their peaks, rates, and counters as they stood at the step's end.
-- requires: int_spans where kind != 'before' and ends_at > begins_at
-- follows from: int_spans
select
    run_id, step_at, step_end_at,
    round(columns('^(tasks_(waiting|on_workers|running|with_results|per_hour)|workers_(connected|idle|busy))$'), 2),
    round(columns('^((cores|gpus)_(total|inuse)|capacity_(tasks|weighted))$'), 2),
    round(columns('^((memory|disk)_(total|inuse)|inuse_cache|bytes_(sent|received)_per_task)$')),
    columns('^peak_'),
    round(columns('^((polling|send|receive|status|internal|application)_share|failure_rate)$'), 4),
    round(columns('^(polling|send|receive|status|internal|application|execute|execute_good)_s_so_far$'), 2),
    columns('^tasks_(submitted|dispatched|done|unsuccessful|cancelled|exhausted_attempts)_so_far$'),
    columns('^(workers_(joined|removed|departed|released|idled_out|fast_aborted)|bytes_.*)_so_far$')
from run_timeline
