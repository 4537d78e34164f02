-- How a failed attempt ended: "exit code 139", "the result OUTPUT_MISS". A result is any word that a log holds.
create macro ending_of(result, exit_code) as case
    when result = 'SUCCESS' then 'exit code ' || exit_code
    else concat(
        coalesce('the result ' || nullif(regexp_extract(result, '^[A-Z_]+$'), ''), 'an unknown result'),
        case when exit_code > 0 then format(' (exit code {})', exit_code) end
    )
end;

-- What that ending usually means, as a sentence.
create macro meaning_of(result, exit_code) as coalesce(
    format('Exit code {} usually means {}.', exit_code, case exit_code
        when 126 then 'that the command is not executable'
        when 127 then 'that the command or one of its libraries was not found'
        when 132 then 'that the program was built for a newer processor'
        when 134 then 'that the program aborted, as on a failed assertion'
        when 135 then 'a bus error, as when a shared file system fails'
        when 136 then 'an arithmetic error'
        when 137 then 'that the task was killed, often for its memory'
        when 139 then 'a segmentation fault'
        when 143 then 'that something else on the host ended the task'
    end),
    case
        when result like 'OUTPUT_MISS%' then 'The task ended without writing an output that it had declared.'
        when result like 'INPUT_MISS%' then 'An input of the task could not be found.'
        when result = 'SIGNAL' then 'The task was ended by a signal.'
        when result similar to '.*(TIME|TIMEOUT)' then 'The task ran into a time limit that was set for it.'
        when result = 'MAX_RETRIES' then 'The task used up the attempts that it was allowed.'
        when result = 'FORSAKEN' then 'The worker gave the task back, as when an input cannot be fetched.'
    end
);
