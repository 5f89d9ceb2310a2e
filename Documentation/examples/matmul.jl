# SPDX-License-Identifier: BSD-3-Clause
# Prints the FLOP/s and memory bandwidth of multiplying two matrices of the order given.

const lib = "libuncadapt.so.1"
const Handle = Ptr{Cvoid}

struct Error
    code::Int32
    errnum::Int32
    message::NTuple{1016,UInt8}
end

struct Value
    time_ns::UInt64
    interval_ns::UInt64
    frame::UInt64
    value::Float64
    integer::UInt64
    series::UInt32
    flags::UInt32
end

const err = Ref{Error}()

function fail()
    message = Ptr{UInt8}(pointer_from_objref(err)) + fieldoffset(Error, 3)
    println(stderr, unsafe_string(message))
    exit(1)
end

function open_monitor(events)
    monitor = @ccall lib.uncadapt_open_monitor(
        events::Cstring, C_NULL::Ptr{Cchar}, err::Ref{Error})::Handle
    monitor == C_NULL ? fail() : monitor
end

function snapshot_new(monitor)
    snapshot = @ccall lib.uncadapt_snapshot_new(monitor::Handle, err::Ref{Error})::Handle
    snapshot == C_NULL ? fail() : snapshot
end

function snapshot_now(snapshot)
    status = @ccall lib.uncadapt_snapshot_now(snapshot::Handle, err::Ref{Error})::Cint
    status == 0 || fail()
end

function between(before, after, event)
    result = Ref{Value}()
    @ccall lib.uncadapt_event_between(
        before::Handle, after::Handle, event::UInt32, result::Ref{Value})::Cint
    result[].value
end

function main(n)
    a, b = ones(n, n), ones(n, n)
    monitor = open_monitor("flops.dp,mem.total")
    before, after = snapshot_new(monitor), snapshot_new(monitor)

    snapshot_now(before)
    c = a * b
    snapshot_now(after)

    giga(event) = round(between(before, after, event) / 1e9, digits=3)
    println(giga(0), " GFLOP/s, ", giga(1), " GB/s, c11 = ", Int(c[1, 1]))
    @ccall lib.uncadapt_snapshot_free(before::Handle)::Cvoid
    @ccall lib.uncadapt_snapshot_free(after::Handle)::Cvoid
    @ccall lib.uncadapt_close(monitor::Handle)::Cvoid
end

main(isempty(ARGS) ? 2000 : parse(Int, ARGS[1]))
