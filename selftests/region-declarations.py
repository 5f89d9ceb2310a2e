# SPDX-License-Identifier: BSD-3-Clause
"""Prints one language's declarations in a form that can be compared with another's.

A type is reduced to what the ABI cares about: its class and its size.
"""

import ctypes
import os
import re
import runpy
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

EXAMPLE = "Documentation/examples/matmul"
PROTOTYPE = r"^(?:typedef )?(\w[\w *]*?)(uncadapt_\w+)\s*\((.*?)\);"
SCALARS = {
    "void": "void Cvoid NoneType",
    "i8": "char UInt8 c_char",
    "i32": "int int32_t uint32_t Cint Int32 UInt32 c_int c_uint",
    "i64": "long size_t int64_t uint64_t Int64 UInt64 c_long c_ulong",
    "f64": "double Float64 c_double",
}
TYPES = {name: kind for kind, names in SCALARS.items() for name in names.split()}


def reduce(text: str) -> str:
    if re.search(r"\*|^(Ptr|Ref)\{|^(Handle|Cstring|LP_\w+|c_\w+_p)$", text):
        return "p64"
    return TYPES[text.split()[0]]


def structure(name: str, fields: Iterable[tuple[str, str, int]]) -> str:
    """Each field has a name, a type and a count."""
    offset, alignment, parts = 0, 1, []
    for field, text, count in fields:
        kind = reduce(text)
        size = int(kind[1:]) // 8
        offset += -offset % size
        parts.append(f"{field} {kind}[{count}] at {offset}")
        offset += size * count
        alignment = max(alignment, size)
    return f"struct {name.lower()}, {offset + -offset % alignment} bytes: {', '.join(parts)}"


def function(name: str, result: str, arguments: Iterable[str]) -> str:
    return f"{name}({', '.join(map(reduce, arguments))}) -> {reduce(result)}"


def without_comments(text: str) -> str:
    return re.sub(r"/\*.*?\*/", "", text, flags=re.S)


def header() -> str:
    """Up to the macros and inline functions, which only C has."""
    text = Path("libuser/uncadapt.h").read_text()
    return without_comments(text.partition("#ifdef UNCADAPT_DISABLE")[0])


def from_c(text: str) -> Iterator[str]:
    for name, body in re.findall(r"struct (?:uncadapt|c)_(\w+?)(?:_t)? \{(.*?)\}", text, re.S):
        fields = re.findall(r"\s*([^;]*?[ *])(\w+)(?:\[(\d+)\])?\s*;", body)
        yield structure(name, ((field, kind, int(count or 1)) for kind, field, count in fields))
    for result, name, body in re.findall(PROTOTYPE, text, re.S | re.M):
        yield function(name, result, [] if body in ("", "void") else body.split(","))


def c() -> Iterator[str]:
    return from_c(header())


def fortran() -> Iterator[str]:
    command = ["gfortran", "-fc-prototypes", "-fsyntax-only", "-J", os.environ["TMPDIR"]]
    text = subprocess.check_output([*command, "libuser/fortran/uncadapt.f90"], text=True)
    return from_c(without_comments(text))


def python() -> Iterator[str]:
    names = runpy.run_path(f"{EXAMPLE}.py")
    for name, item in names.items():
        if isinstance(item, type) and ctypes.Structure in item.__bases__:
            yield structure(name, (
                (field, kind.__name__.split("_Array")[0], getattr(kind, "_length_", 1))
                for field, kind in getattr(item, "_fields_")))
    for name, (result, arguments) in names["PROTOTYPES"].items():
        yield function(name, (result or type(None)).__name__, (a.__name__ for a in arguments))


def julia() -> Iterator[str]:
    text = Path(f"{EXAMPLE}.jl").read_text()
    for name, body in re.findall(r"^struct (\w+)(.*?)^end", text, re.S | re.M):
        fields = re.findall(r"(\w+)::(?:NTuple\{(\d+),)?(\w+)", body)
        yield structure(name, ((field, kind, int(count or 1)) for field, count, kind in fields))
    for name, body, result in re.findall(r"@ccall lib\.(\w+)\((.*?)\)::(\S+)", text, re.S):
        yield function(name, result, re.findall(r"::([\w{}]+)", body))


def constants() -> Iterator[str]:
    for body in re.findall(r"enum \w+ \{(.*?)\}", header(), re.S):
        value = -1
        for name, given in re.findall(r"(\w+)(?: = (\w+))?,", body):
            value = int(given, 0) if given else value + 1
            yield f"{name} {value}"


READERS = {reader.__name__: reader for reader in (c, fortran, python, julia, constants)}
print(*sorted(set(READERS[sys.argv[1]]())), sep="\n")
