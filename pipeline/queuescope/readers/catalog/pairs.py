"""Key-value pairs, the form in which every catalog format arrives."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from queuescope.compiled import kernel, unsigned
from queuescope.fields import TYPES
from queuescope.readers.catalog.keys import Keys, field_of
from queuescope.readers.catalog.spans import Flags, Ints
from queuescope.readers.catalog.values import NOT_A_NUMBER, Indexes, Values

NO_RECORD = -1

# 1,234 and 12.0, but not 1.000, which may be a thousand.
_WHOLE_NUMBER = r"^-?(\d+|\d{1,3}([, \u00a0\u202f]\d{3})+)(\.0{0,2}|\.0{4,})?$"


class Pairs(NamedTuple):
    """Of two pairs with the same record and key the first wins, as it does in CCTools."""

    records: Ints  # NO_RECORD for a pair that is to be passed over.
    keys: Keys
    values: Values

    def where(self, test: Callable[[str], object]) -> Indexes:
        """The pairs whose key passes."""
        passes = self.keys.passing(test)
        found = np.empty(len(self.records) if passes.any() else 0, np.int32)
        return found[: _find(self.records, self.keys.codes, passes, found)]

    def with_case_restored(self) -> "Pairs":
        """Where a record's known keys have changed their case, its unknown ones have too."""
        recased = self.where(lambda key: key != key.lower() and field_of(key))
        if not len(recased):
            return self
        (codes, spellings), in_recased_record = self.keys, np.isin(self.records, self.records[recased])
        codes = np.where(in_recased_record, codes + len(spellings), codes)
        return self._replace(keys=Keys(codes, spellings + [key.lower() for key in spellings]))

    def mend_numbers(self) -> pl.DataFrame:
        """Accept other spellings of a number in integer fields. Returns record, key and value of the rest."""
        at = np.flatnonzero(self.values.numbers == NOT_A_NUMBER)
        is_integer = self.keys.take(at).where(lambda key: TYPES.get(field_of(key) or "") == "integer")
        at = at[is_integer & (self.records.take(at) != NO_RECORD)]
        if not len(at):
            return pl.DataFrame()
        values = self.values.texts(at)["value"]
        texts = values.str.strip_chars(' "')
        digits = pl.when(texts.str.contains(_WHOLE_NUMBER)).then(texts.str.replace_all(r"\..*|[^\d-]", ""))
        numbers = pl.select(digits.otherwise(values).cast(pl.Int64, strict=False)).to_series()
        self.values.numbers[at] = numbers.fill_null(NOT_A_NUMBER)
        found = pl.DataFrame({"record": self.records[at], "key": self.keys.take(at).as_enum(), "value": values})
        return found.filter(numbers.is_null() & (texts != ""))


@kernel
def _find(records: Ints, keys: Ints, passes: Flags, found: Ints) -> int:
    count = 0
    for pair in range(len(found)):
        found[unsigned(count)] = pair
        count += passes[unsigned(keys[pair])] & (records[pair] != NO_RECORD)
    return count
