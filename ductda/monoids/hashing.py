"""A fixed 64-bit hash. Saved profiles depend on it, so it must never change.

sql/profile/3_lift_registers.sql computes the same one for numbers.
"""

import hashlib
import numbers
from datetime import UTC, date, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ductda.errors import InputError

Hashes = NDArray[np.uint64]

# A Feistel network on 32-bit halves, whose products fit the signed 64 bits that SQL has.
MULTIPLIER = 1_935_289_751
ROUND_KEYS = [2_654_435_769 * number % 2**32 for number in range(1, 6)]
_HALF = 2**32 - 1
_EXACT_INTEGERS = 2**53


def hashes(values: Any) -> Hashes:
    """In the shape of `values`. Equal numbers hash alike whatever their types."""
    # NumPy would turn the numbers of a mixed list into text, and round its long integers.
    array = np.asarray(values, object if isinstance(values, list | tuple | str | bytes) else None)
    flat = array.ravel()
    if flat.dtype.kind in "biuf":
        keys = (flat.astype(np.float64) + 0.0).view(np.uint64)  # Adding 0 turns -0 into 0.
        if flat.dtype.kind in "iu":
            long = (flat > _EXACT_INTEGERS) | (flat < -_EXACT_INTEGERS)
            keys[long] = [_key(value) for value in flat[long].tolist()]
        elif np.isnan(flat).any():
            raise _unhashable(float("nan"))
    else:
        keys = np.fromiter(map(_key, flat), np.uint64, flat.size)
    return mix(keys).reshape(array.shape)


def mix(keys: Hashes) -> Hashes:
    high, low = keys >> 32, keys & _HALF
    for key in ROUND_KEYS:
        product = high * MULTIPLIER
        high, low = (((product >> 31) ^ product) + low + key) & _HALF, high
    return np.asarray(high << 32 | low, np.uint64)


def _key(value: Any) -> int:
    if isinstance(value, numbers.Integral):
        value = int(value)
        if value.bit_length() > 1023 or float(value) != value:
            value = b"\xff%x" % value  # No UTF-8 text starts with this byte.
    if isinstance(value, date | np.datetime64) and value == value:
        value = _iso_text(value)
    if isinstance(value, str):
        value = value.encode(errors="surrogatepass")
    if isinstance(value, bytes):
        return int.from_bytes(hashlib.blake2b(value, digest_size=8).digest())
    if not isinstance(value, numbers.Real) or value != value:
        raise _unhashable(value)
    return int(np.float64(float(value) + 0.0).view(np.uint64))


def _iso_text(moment: Any) -> str:
    """The shortest form, so that it does not depend on the type or the unit."""
    if isinstance(moment, datetime) and moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    # A pandas Timestamp has nanoseconds that NumPy's conversion drops.
    return str(np.datetime_as_string(np.datetime64(getattr(moment, "asm8", moment)), unit="auto"))


def _unhashable(value: Any) -> InputError:
    return InputError(
        f"a sketch takes numbers, text, bytes and dates; leave out or convert {value!r}"
    )
