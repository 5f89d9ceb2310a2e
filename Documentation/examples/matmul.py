#!/usr/bin/env python3
# SPDX-License-Identifier: BSD-3-Clause
"""Prints the FLOP/s and memory bandwidth of multiplying two matrices of the order given."""

import sys
from ctypes import CDLL, POINTER, Structure
from ctypes import c_char, c_char_p, c_double, c_int, c_int32, c_uint32, c_uint64, c_void_p


class Error(Structure):
    _fields_ = [("code", c_int32), ("errnum", c_int32), ("message", c_char * 1016)]


class Value(Structure):
    _fields_ = [
        ("time_ns", c_uint64),
        ("interval_ns", c_uint64),
        ("frame", c_uint64),
        ("value", c_double),
        ("integer", c_uint64),
        ("series", c_uint32),
        ("flags", c_uint32),
    ]


# The result, then the arguments. Without these, ctypes would cut each handle down to an int.
PROTOTYPES = {
    "uncadapt_open_monitor": (c_void_p, (c_char_p, c_char_p, POINTER(Error))),
    "uncadapt_snapshot_new": (c_void_p, (c_void_p, POINTER(Error))),
    "uncadapt_snapshot_now": (c_int, (c_void_p, POINTER(Error))),
    "uncadapt_event_between": (c_int, (c_void_p, c_void_p, c_uint32, POINTER(Value))),
    "uncadapt_snapshot_free": (None, (c_void_p,)),
    "uncadapt_close": (None, (c_void_p,)),
}


def load() -> CDLL:
    lib = CDLL("libuncadapt.so.1")
    for name, (result, arguments) in PROTOTYPES.items():
        function = getattr(lib, name)
        function.restype, function.argtypes = result, arguments
    return lib


def main(n: int) -> None:
    lib, error, flops, traffic = load(), Error(), Value(), Value()
    a = [[1.0] * n for _ in range(n)]
    b = [[1.0] * n for _ in range(n)]

    def require(success: object) -> None:
        if not success:
            sys.exit(error.message.decode())

    require(monitor := lib.uncadapt_open_monitor(b"flops.dp,mem.total", None, error))
    require(before := lib.uncadapt_snapshot_new(monitor, error))
    require(after := lib.uncadapt_snapshot_new(monitor, error))

    require(lib.uncadapt_snapshot_now(before, error) == 0)
    c = [[sum(x * y for x, y in zip(row, column)) for column in zip(*b)] for row in a]
    require(lib.uncadapt_snapshot_now(after, error) == 0)

    lib.uncadapt_event_between(before, after, 0, flops)
    lib.uncadapt_event_between(before, after, 1, traffic)
    print(f"{flops.value / 1e9:.3f} GFLOP/s, {traffic.value / 1e9:.3f} GB/s, c11 = {c[0][0]:g}")
    lib.uncadapt_snapshot_free(before)
    lib.uncadapt_snapshot_free(after)
    lib.uncadapt_close(monitor)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
