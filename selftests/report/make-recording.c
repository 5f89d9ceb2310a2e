// SPDX-License-Identifier: BSD-3-Clause
/*
 * usage: make-recording HOST START_UNIX_S PERIOD_US TICKS CPUS [NAME] >FILE
 *
 * A recording of known values, for two packages and CPUS CPUs in cores of two:
 *                  even seconds   odd seconds
 *   power.package  100 W          200 W         node1 is offline from 60 % to 70 % of the run
 *   mem.read       10 GB/s        10 GB/s       node0 has 90 GB/s in one tick, after a third
 *   temp.package   50 degC        70 degC
 *   freq.busy      1 GHz, 10 %    3 GHz, 100 % of the time
 *   core.cycles    (1 + core) * 1000 in each tick
 * With NAME, pid42 adds 5 to a counter of that name in each tick, and is in such a region
 * throughout the odd seconds.
 */
#include <err.h>
#include <json-c/json_object.h>
#include <stdio.h>
#include <stdlib.h>

#include "format.h"

#define NODES	 2
#define COLUMNS	 3
#define START_NS (1000 * NS_PER_SEC)

static uint32_t cpus;
static uint8_t buffer[1 << 20], *out = buffer;

static void put_chunk(enum chunk_type type, const void *payload, size_t size)
{
	struct chunk_header header = { type, size, crc32(0, payload, size) };

	header.header_crc = chunk_header_crc(&header);
	fwrite(&header, sizeof(header), 1, stdout);
	fwrite(payload, size, 1, stdout);
}

static void describe_event(FILE *text, uint32_t index)
{
	static const struct {
		const char *name, *unit, *kind, *formula;
		uint32_t column, operands;
	} events[] = {
		{ "power.package", "W", "rate", "\"$0\",1e-6,\"*\",\"seconds\",\"/\"", 0, 1 },
		{ "mem.read", "B/s", "rate", "\"$0\",\"seconds\",\"/\"", 1, 1 },
		{ "temp.package", "degC", "level", "\"$0\"", 2, 1 },
		{ "freq.busy", "Hz", "ratio", "1e9,\"$0\",\"*\",\"$1\",\"/\"", 0, 2 },
		{ "core.cycles", "count", "amount", "\"$0\"", 2, 1 },
	};
	auto const event = &events[index];
	const bool is_node = index < 3, is_core = index == 4;

	fprintf(text,
		"%s{\"name\":\"%s\",\"unit\":\"%s\",\"kind\":\"%s\",\"integer\":%s,\"operands\":[",
		index ? "," : "", event->name, event->unit, event->kind,
		is_core ? "true" : "false");
	for (uint32_t i = 0; i < event->operands; i++)
		fprintf(text, "%s{\"source\":\"made up\",\"type\":\"%s\"}", i ? "," : "",
			index == 2 ? "gauge" : "counter");
	fputs("],\"series\":[", text);
	for (uint32_t n = 0; n < (is_node ? NODES : cpus); n++) {
		fprintf(text, "%s{\"device\":\"%s%u\",\"node\":%u,\"formula\":[%s],", n ? "," : "",
			is_node ? "node" : "cpu", n, is_node ? n : n * NODES / cpus,
			event->formula);
		if (is_core)
			fprintf(text, "\"core\":%u,\"duplicate\":%s,", n & ~1U,
				n & 1 ? "true" : "false");
		for (uint32_t i = 0; i < event->operands; i++)
			fprintf(text, "%s[%u,%u,%u,0]", i ? "," : "\"terms\":[", i,
				is_node ? n : NODES + n, event->column + i);
		fputs("]}", text);
	}
	fputs("]}", text);
}

static void describe(const char *host, uint64_t period_ns)
{
	char *description;
	size_t size;
	FILE *text = open_memstream(&description, &size);

	fprintf(text,
		"{\"host\":%s,\"chip\":\"Made-up chip\",\"period_ns\":%lu,\"notices\":[],\"streams\":[",
		json_object_to_json_string(json_object_new_string(host)), period_ns);
	for (uint32_t i = 0; i < NODES + cpus; i++)
		fprintf(text, "%s{\"device\":\"%s%u\",\"columns\":%d}", i ? "," : "",
			i < NODES ? "node" : "cpu", i < NODES ? i : i - NODES, COLUMNS);
	fputs("],\"events\":[", text);
	for (uint32_t i = 0; i < 5; i++)
		describe_event(text, i);
	fputs("]}", text);
	fclose(text);
	fwrite(&(struct file_header){ FORMAT_MAGIC, FORMAT_VERSION }, sizeof(struct file_header), 1,
	       stdout);
	put_chunk(CHUNK_DESCRIPTION, description, size);
}

static void put_record(struct history *history, uint32_t stream, uint64_t tick, uint64_t ticks,
		       uint64_t period_ns, bool is_odd)
{
	const bool is_offline = stream == 1 && tick > ticks * 6 / 10 && tick < ticks * 7 / 10;
	struct uad_record *record = calloc(1, sizeof(*record) + (1 + COLUMNS) * sizeof(uint64_t));
	__u64 *const columns = record->data + 1;

	for (int i = 0; i < COLUMNS; i++)
		columns[i] = history->record->data[1 + i];
	record->tick = START_NS / period_ns + tick;
	record->time_ns = START_NS + tick * period_ns;
	record->flags = !tick ? UAD_RECORD_START : tick == ticks ? UAD_RECORD_STOP : 0;
	if (stream == 1 && (tick == ticks * 6 / 10 || tick == ticks * 7 / 10))
		record->flags = tick == ticks * 6 / 10 ? UAD_RECORD_PAUSE : UAD_RECORD_RESUME;
	/* As when sampling moves to another CPU, which loses nothing. */
	if (!stream && (tick == ticks / 4 || tick == ticks / 4 + 1) && !record->flags)
		record->flags = tick == ticks / 4 ? UAD_RECORD_PAUSE : UAD_RECORD_RESUME;
	record->gaps[0] = stream == 1 && tick > ticks * 6 / 10;
	record->data[0] = (1 << COLUMNS) - 1;
	if (stream < NODES) {
		columns[0] += (is_odd ? 200 : 100) * period_ns / 1000;
		columns[1] += (!stream && tick == ticks / 3 ? 90 : 10) * period_ns;
		columns[2] = is_odd ? 70 : 50;
	} else {
		columns[0] += is_odd ? 3 * period_ns : period_ns / 10;
		columns[1] += is_odd ? period_ns : period_ns / 10;
		columns[2] += (1 + (stream - NODES) / 2) * 1000;
	}
	if (!is_offline)
		out = record_encode(out, history,
				    stream << TAG_BITS |
					    (stream == NODES + cpus - 1 ? TAG_ENDS_FRAME : 0),
				    record);
	free(record);
}

static void put_entry(struct entry entry)
{
	out = entry_encode(out, NODES + cpus, &entry);
}

static void put_entries(const char *name, uint64_t tick, uint64_t period_ns, bool is_odd)
{
	static const enum track_kind kinds[] = { (enum track_kind)UNCADAPT_SUM, TRACK_CALLS,
						 TRACK_INSIDE };
	static bool was_odd;

	for (size_t i = 0; tick == 1 && i < ARRAY_SIZE(kinds); i++)
		put_entry((struct entry){ ENTRY_TRACK, .pid = 42, .kind = kinds[i], .name = name,
					  .unit = "count" });
	put_entry((struct entry){ ENTRY_VALUE, .track = 0, .change = 5 });
	put_entry((struct entry){ ENTRY_VALUE, .track = 1, .change = is_odd && !was_odd });
	put_entry((struct entry){ ENTRY_VALUE, .track = 2, .change = is_odd ? period_ns : 0 });
	put_entry((struct entry){ ENTRY_FRAME, .step_ns = period_ns });
	was_odd = is_odd;
}

int main(int argc, char **argv)
{
	struct status status = { START_NS, START_NS };
	struct layout layout = {};
	struct history *histories;
	uint64_t period_ns, ticks;

	if (argc < 6)
		errx(2, "usage: make-recording HOST START_UNIX_S PERIOD_US TICKS CPUS [NAME]");
	status.realtime_offset_ns = (int64_t)(strtold(argv[2], NULL) * NS_PER_SEC - START_NS);
	period_ns = atol(argv[3]) * 1000;
	ticks = atol(argv[4]);
	cpus = atoi(argv[5]);
	layout.stream_count = NODES + cpus;
	layout.streams = calloc(layout.stream_count, sizeof(*layout.streams));
	for (uint32_t i = 0; i < layout.stream_count; i++)
		layout.streams[i].column_count = COLUMNS;
	histories = histories_new(&layout);

	describe(argv[1], period_ns);
	put_chunk(CHUNK_STATUS, &status, sizeof(status));
	for (uint64_t tick = 0; tick <= ticks; tick++) {
		const bool is_odd = tick && (tick - 1) * period_ns / NS_PER_SEC % 2;

		for (uint32_t i = 0; i < layout.stream_count; i++)
			put_record(&histories[i], i, tick, ticks, period_ns, is_odd);
		if (tick && argv[6])
			put_entries(argv[6], tick, period_ns, is_odd);
		if (out - buffer >= 4096 || tick == ticks) {
			put_chunk(CHUNK_RECORDS, buffer, out - buffer);
			out = buffer;
		}
	}
	status.is_last = true;
	put_chunk(CHUNK_STATUS, &status, sizeof(status));
	return fclose(stdout) ? 1 : 0;
}
