// SPDX-License-Identifier: BSD-3-Clause
/*
 * The syntax of formulas.
 *
 *	sum	= product { ("+" | "-") product }
 *	product	= signed { ("*" | "/") signed }
 *	signed	= "-" signed | primary [ "^" signed ]
 *	primary	= number | name | [ "once" | "rotate" | "flex" ] "{" source "}" | "(" sum ")"
 *
 * A name is "seconds", "tsc_hz" or another definition.
 */
#include <string.h>
#include <strings.h>

#include "error.h"
#include "parse.h"
#include "text.h"

#define MAX_DEPTH 64

static int parse_sum(struct compiler *compiler);

static char peek(struct compiler *compiler)
{
	compiler->next += strspn(compiler->next, " \t");
	return *compiler->next;
}

static int fail_syntax(const struct compiler *compiler, const char *expected)
{
	if (!*compiler->next)
		return fail(compiler->error, UNCADAPT_ERR_INVALID,
			    "its formula ends where %s should be", expected);
	return fail(compiler->error, UNCADAPT_ERR_INVALID,
		    "its formula has '%.40s' where %s should be", compiler->next, expected);
}

int parse_formula(struct compiler *compiler, const char *text)
{
	const char *const resume = compiler->next;
	int err;

	compiler->next = text;
	err = parse_sum(compiler);
	if (!err && peek(compiler))
		err = fail_syntax(compiler, "an operator");
	compiler->next = resume;
	return err;
}

/* Takes the next @length characters. */
static const char *take(struct compiler *compiler, size_t length)
{
	compiler->next += length;
	return arena_strndup(&compiler->machine->arena, compiler->next - length, length);
}

static int parse_source(struct compiler *compiler, enum reading_mode mode)
{
	const char *text;
	size_t length;

	compiler->next++;
	peek(compiler);
	length = strcspn(compiler->next, "{} \t");
	if (!length)
		return fail_syntax(compiler, "an event or a register");
	text = take(compiler, length);
	if (!text)
		return fail_memory(compiler->error);
	if (peek(compiler) != '}')
		return fail_syntax(compiler, "'}'");
	compiler->next++;
	return emit_source(compiler, text, mode);
}

static int parse_number(struct compiler *compiler)
{
	double number;

	if (!text_to_double(&compiler->next, &number))
		return fail_syntax(compiler, "a number");
	return emit_number(compiler, number);
}

static int parse_name(struct compiler *compiler)
{
	const char *name = take(compiler, strspn(compiler->next, NAME_CHARS));

	if (!name)
		return fail_memory(compiler->error);
	if (!*name)
		return fail_syntax(compiler, "a number, a name or a {source}");
	if (!strcasecmp(name, "once") && peek(compiler) == '{')
		return parse_source(compiler, ONCE);
	if (!strcasecmp(name, "rotate") && peek(compiler) == '{')
		return parse_source(compiler, ROTATING);
	if (!strcasecmp(name, "flex") && peek(compiler) == '{')
		return parse_source(compiler, FLEXIBLE);
	if (!strcasecmp(name, "seconds"))
		return emit_step(compiler, (struct step){ PUSH_SECONDS });
	if (!strcasecmp(name, "tsc_hz"))
		return emit_number(compiler, compiler->machine->info.tsc_khz * 1e3);
	return emit_name(compiler, name);
}

static int parse_primary(struct compiler *compiler)
{
	const char first = peek(compiler);
	int err;

	if (first == '{')
		return parse_source(compiler, EVERY_TICK);
	if ((first >= '0' && first <= '9') || first == '.')
		return parse_number(compiler);
	if (first != '(')
		return parse_name(compiler);

	compiler->next++;
	err = parse_sum(compiler);
	if (err)
		return err;
	if (peek(compiler) != ')')
		return fail_syntax(compiler, "')'");
	compiler->next++;
	return 0;
}

/* Takes the operator that is next, and its right side. */
static int parse_operation(struct compiler *compiler, int (*parse_right)(struct compiler *))
{
	const struct step step = { *compiler->next++ };

	return parse_right(compiler) ?: emit_step(compiler, step);
}

/* Every kind of nesting passes through here. */
static int parse_signed(struct compiler *compiler)
{
	int err;

	if (compiler->depth == MAX_DEPTH)
		return fail(compiler->error, UNCADAPT_ERR_LIMIT,
			    "its formula nests more than %d deep", MAX_DEPTH);
	compiler->depth++;
	if (peek(compiler) == '-') {
		err = emit_number(compiler, 0) ?: parse_operation(compiler, parse_signed);
	} else {
		err = parse_primary(compiler);
		if (!err && peek(compiler) == '^')
			err = parse_operation(compiler, parse_signed);
	}
	compiler->depth--;
	return err;
}

static int parse_product(struct compiler *compiler)
{
	int err = parse_signed(compiler);

	while (!err && (peek(compiler) == '*' || peek(compiler) == '/'))
		err = parse_operation(compiler, parse_signed);
	return err;
}

static int parse_sum(struct compiler *compiler)
{
	int err = parse_product(compiler);

	while (!err && (peek(compiler) == '+' || peek(compiler) == '-'))
		err = parse_operation(compiler, parse_product);
	return err;
}
