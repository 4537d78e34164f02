-- What a logged result comes to. SUCCESS only says that the task ran; its exit code says whether it worked.
create macro outcome_of(result, exit_code) as
case
    when result = 'SUCCESS' and coalesce(exit_code, 0) = 0 then 'succeeded'
    when result in ('CANCELLED', 'CANCELED') then 'cancelled'
    when result is not null then 'failed'
end;

-- The value that occurs most often, and of several such the least, so that every build gives the same.
create macro commonest(value) as
(list_sort(
    list_transform(map_entries(histogram(value)), lambda entry: {'rarity': -entry.value::bigint, 'it': entry.key})
))[1].it;

-- A time no earlier than a bound. Unlike greatest(), it leaves an unknown time unknown.
create macro not_before(moment, bound) as case when moment < bound then bound else moment end;
