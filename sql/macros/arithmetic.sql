-- A ratio, or NULL when there is no denominator.
create macro quotient(numerator, denominator) as numerator / nullif(denominator, 0);

-- Floors a number at 0. Unlike greatest(), it leaves NULL unknown.
create macro not_below_zero(number) as case when number < 0 then 0 else number end;

-- Seconds from one time to another, with their fraction; 0 if two clocks disagree on which came first.
create macro seconds_between(earlier, later) as not_below_zero(epoch_us(later) - epoch_us(earlier)) / 1e6;

-- Caps a number. Unlike least(), it leaves NULL unknown; an unknown cap leaves the number as it is.
create macro at_most(number, cap) as case when number > cap then cap else number end;

-- A part of a whole, at most 1, or NULL when there is no whole.
create macro share_of(part, whole) as at_most(quotient(part, whole), 1);
