-- A ratio, or NULL when there is no denominator.
create macro quotient(numerator, denominator) as numerator / nullif(denominator, 0);

-- Floors a number at 0. Unlike greatest(), it leaves NULL unknown.
create macro not_below_zero(number) as case when number < 0 then 0 else number end;

-- Seconds from one time to another, with their fraction; 0 if two clocks disagree on which came first.
create macro seconds_between(earlier, later) as not_below_zero(epoch_us(later) - epoch_us(earlier)) / 1e6;
