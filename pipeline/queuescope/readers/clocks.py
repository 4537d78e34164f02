"""When a catalog record was true, and when its run began, by the catalog's clock.

A record tells the time twice: the catalog stamps `lastheardfrom`, and the manager's start plus its time buckets is the
manager's own time. The catalog is the authority. But history never logs `lastheardfrom`, so in a listing rebuilt from
history it is stuck at the day's checkpoint or the record's creation, and only the manager's time is right.

Heard at 23:59:48 with its own time at 03:59:02, a page is stale and is timed 03:59:02. Heard at 14:00 with its own time
at 19:00, beside records whose two times agree, a manager has a fast clock and is timed 14:00.

All times are epoch microseconds. The expressions read the columns `doc`, `heard`, `started_at` and the buckets.
"""

import polars as pl

from queuescope.fields import BUCKETS

_MINUTE = 60_000_000
_HOUR = 60 * _MINUTE
DAY = 24 * _HOUR
LONGEST_RUN = 2 * 366 * DAY
# Two clocks that differ by less are both taken at their word.
_SKEW = 5 * _MINUTE
# How long a catalog lists a silent manager, and so how old a checkpoint's records can be.
_LISTED = 30 * _MINUTE

_heard, _started = pl.col("heard"), pl.col("started_at")
_age = pl.when(pl.any_horizontal(pl.col(BUCKETS).is_not_null())).then(pl.sum_horizontal(pl.col(BUCKETS)))


def observed_at() -> pl.Expr:
    """The time of a record that has no history clock beside it."""
    own = _started + _age
    lead = own - _heard
    is_ahead = (lead > _SKEW).fill_null(False)
    # A run that has just begun agrees with the catalog in either kind of listing.
    agrees = (lead.abs() <= _MINUTE) & (_age > 2 * _SKEW)
    since_checkpoint = (_heard + _LISTED) % DAY
    could_be_stuck = (_started <= _heard + _SKEW) & (
        (since_checkpoint <= _LISTED + _SKEW) | (_heard <= _started + _LISTED)
    )
    vote = (is_ahead & could_be_stuck).fill_null(False).cast(pl.Int32) - agrees.fill_null(False).cast(pl.Int32)
    # One file may hold listings of several days.
    votes_for_stale = vote.sum().over("doc", (_heard + _LISTED) // DAY) - vote
    is_same_day = since_checkpoint + lead <= _LISTED + DAY + _SKEW
    is_stale = is_same_day & pl.when(votes_for_stale == 0).then(could_be_stuck).otherwise(votes_for_stale > 0)
    return pl.when(is_ahead & ~is_stale).then(_heard).otherwise(pl.max_horizontal(_heard, own))


def has_wrong_start(seen: pl.Expr) -> pl.Expr:
    """Whether a run's start is too late or too early for the time at which it was `seen`, and for its own age."""
    wall = seen - _started
    # The buckets miss up to a tenth of a busy manager's time, and tell nothing unless all six are there.
    whole_age = pl.sum_horizontal(pl.col(BUCKETS), ignore_nulls=False)
    is_slow = (whole_age > 0) & (wall > 1.25 * whole_age + _HOUR)
    return (wall < -_SKEW) | (_started + _age > seen + _HOUR) | (wall > LONGEST_RUN) | is_slow


def start_by_age(seen: pl.Expr) -> pl.Expr:
    """The start that a manager's age implies; NULL for a record that does not tell its age."""
    return pl.when(pl.col("time_polling").is_not_null() & (_age <= LONGEST_RUN)).then(seen - _age)
