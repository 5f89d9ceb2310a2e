/* SPDX-License-Identifier: BSD-3-Clause */
/* Settings: the fields of registers that have a name, a unit and valid values. */
#ifndef UNCADAPT_SETTING_H
#define UNCADAPT_SETTING_H

#include "machine.h"
#include "text.h"

#define WINDOW_COUNTS	128
#define RAPL_UNITS	"RAPL_POWER_UNIT"
#define RAPL_POWER_MASK 0xfULL
#define RAPL_TIME_MASK	0xf0000ULL
#define RAPL_RANGE_MASK 0x7fff7fff0000ULL

/* Covers the rounding of a decimal fraction. */
#define AMOUNT_SLACK 1e-9

#define SETTING_LOCKED "firmware has locked it until the next boot; see the firmware's setup"

/* What a field's count stands for. */
enum setting_scale {
	SCALE_WORDS, /* no number: only its words */
	SCALE_COUNT, /* itself */
	SCALE_STEP, /* so many times its step */
	SCALE_RAPL_POWER, /* so many of the chip's power units */
	SCALE_RAPL_WINDOW, /* 2^Y * (1 + F/4) of its time units, with Y in bits 4:0 and F in 6:5 */
};

struct setting_word {
	const char *word;
	uint64_t count; /* what does not fit the field is ignored */
};

/* Another field of the same register, with the same scale. */
struct setting_bound {
	const char *name;
	uint64_t mask;
};

struct setting {
	const char *name;
	const char *description;
	enum chip_set chips;
	const char *register_name; /* or its address; NULL where @problem says why there is none */
	uint64_t mask; /* one run of bits, unless there are only words */
	enum setting_scale scale;
	const char *unit; /* NULL for words and counts */
	double step;
	double lowest; /* in the unit */
	double highest; /* 0: whatever the field holds */
	const char *range_name; /* the register that has the chip's own range of powers */
	const struct setting_word *words; /* up to one with no word; or NULL */
	uint64_t enable; /* bits that a number sets and "off" clears; the lowest decides */
	uint64_t lock; /* once firmware has set it, the register cannot change */
	struct setting_bound at_least;
	struct setting_bound at_most;
	const char *problem;
	const char *place; /* in a site file; else NULL */
};

/* Those of the site's files that are for this chip, in the files' order. */
struct settings {
	struct machine *machine;
	struct setting *site;
	uint32_t site_count;
};

/* A setting, or a register's raw bits, on this machine. */
struct control {
	struct setting setting;
	const struct uad_register *reg;
	bool is_raw;
};

/* What one device says about a control. */
struct control_state {
	uint64_t bits; /* of its register; 0 where the caller may not read them */
	uint64_t units; /* RAPL's */
	uint64_t range; /* of the register @range_name; 0 if unknown */
	bool has_bits;
	struct uad_channel failure; /* its error is set if the control could not be read */
};

/* Bits to give to a register. */
struct change {
	uint64_t mask;
	uint64_t bits;
};

struct value_text {
	char text[256];
};

static inline uint64_t field_get(uint64_t mask, uint64_t bits)
{
	return (bits & mask) >> __builtin_ctzll(mask);
}

static inline uint64_t field_put(uint64_t mask, uint64_t count)
{
	return count << __builtin_ctzll(mask) & mask;
}

static inline bool setting_is_rapl(const struct setting *setting)
{
	return setting->scale == SCALE_RAPL_POWER || setting->scale == SCALE_RAPL_WINDOW;
}

/* Every bit of its own register that using @setting looks at. */
static inline uint64_t setting_context(const struct setting *setting)
{
	return setting->mask | setting->enable | setting->lock | setting->at_least.mask |
	       setting->at_most.mask;
}

/* setting_builtin.c */
extern const struct setting builtin_settings[];
extern const size_t builtin_setting_count;

/* setting_site.c. It fails only when memory runs out; faults become the catalog's problems. */
int settings_load(struct settings *settings, struct machine *machine);

/* setting.c */
const struct setting *settings_at(const struct settings *settings, size_t index);
const struct setting *settings_find(const struct settings *settings, const char *name);
bool settings_know(const struct settings *settings, const char *name);
void settings_suggest(const struct settings *settings, struct nearest *nearest);
int control_of_setting(struct control *control, const struct settings *settings, const char *name,
		       struct uncadapt_error *error);
int control_of_register(struct control *control, struct machine *machine, const char *text,
			struct uncadapt_error *error);
struct control_state *control_read(const struct control *control, struct machine *machine,
				   const uint32_t *devices, uint32_t count,
				   struct uncadapt_error *error);

/* setting_value.c */
bool setting_parse_amount(const char *text, const char *unit, double *amount);
double setting_amount(const struct setting *setting, const struct control_state *state,
		      uint64_t count);
struct value_text setting_count_text(const struct setting *setting,
				     const struct control_state *state, uint64_t count);
struct value_text setting_text(const struct setting *setting, const struct control_state *state,
			       double *amount);
struct value_text setting_choices(const struct setting *setting, const struct control_state *state);
int setting_encode(const struct setting *setting, const struct control_state *state,
		   const char *text, struct change *change, struct uncadapt_error *error);

#endif
