-- An attempt's outcome as a chart colours it: one that was queued again either ran and failed, or was handed back.
create macro drawn_outcome(outcome, finished_at) as case
    when outcome != 'retried' then outcome
    when finished_at is null then 'lost'
    else 'failed'
end;
