-- An attempt's outcome as a chart colours it: one that was queued again either ran and failed, or was handed back.
create macro drawn_outcome(outcome, counted_as) as if(outcome = 'retried', counted_as, outcome);
