// SPDX-License-Identifier: BSD-3-Clause
/* The sampler as ldmsd 4.4 and 4.5 see it. No other file needs LDMS's headers. */
#include <ldms/ldms.h>
#include <ldms/ldmsd.h>
#include <ldms/sampler/sampler_base.h>
#include <stdarg.h>

#include "sampler.h"

#define SAMPLER_NAME "uncadapt_sampler"

static const char usage_text[] =
	"config name=" SAMPLER_NAME " " BASE_CONFIG_SYNOPSIS
	"       [events=<list>] [cfg_file=<path>] [cumulative=0|1]\n" BASE_CONFIG_DESC
	"    events       Events of 'uncadapt list', and PAPI's, with commas between\n"
	"    cfg_file     A JSON file with \"events\" and \"schema\", as for syspapi_sampler\n"
	"    cumulative   1 for counts since the start, 0 (default) for each interval's\n";

struct log {
	void (*write)(void *handle, enum severity severity, const char *line);
	void *handle;
};

struct instance {
	struct log log;
	struct sampler *sampler; /* NULL until it is configured */
	base_data_t base;
	int first_metric;
};

void log_line(struct log *log, enum severity severity, const char *format, ...)
{
	char line[2048];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	/* A name from a file must not start a line of its own. */
	for (char *c = line; *c; c++)
		if ((unsigned char)*c < ' ')
			*c = '?';
	log->write(log->handle, severity, line);
}

static int add_metric(struct instance *instance, const struct field *field)
{
	ldms_schema_t schema = instance->base->schema;
	char name[sizeof("job_total.") + MAX_METRIC_NAME];
	int metric;

	snprintf(name, sizeof(name), "%s%s", field->prefix, field->name);
	if (field->length)
		metric = ldms_schema_metric_array_add_with_unit(schema, name, field->unit,
								LDMS_V_D64_ARRAY, field->length);
	else
		metric = ldms_schema_metric_add_with_unit(schema, name, field->unit,
							  field->id ? LDMS_V_U64 : LDMS_V_D64);
	if (metric < 0)
		return refuse(&instance->log, "the set cannot have a metric %s: %s", name,
			      strerror(-metric));
	return 0;
}

static void copy_fields(const struct instance *instance)
{
	ldms_set_t set = instance->base->set;
	const struct field *field;

	for (int i = 0; (field = sampler_field(instance->sampler, i)); i++) {
		const int metric = instance->first_metric + i;

		if (field->id)
			ldms_metric_set_u64(set, metric, *field->id);
		else if (!field->length)
			ldms_metric_set_double(set, metric, *field->values);
		for (unsigned int j = 0; j < field->length; j++)
			ldms_metric_array_set_double(set, metric, j, field->values[j]);
	}
}

static int make_set(struct instance *instance)
{
	const char *schema = sampler_schema(instance->sampler);
	base_data_t base = instance->base;
	const struct field *field;

	/* As in syspapi, the file's schema wins. */
	if (schema) {
		free(base->schema_name);
		base->schema_name = strdup(schema);
	}
	if (!base->schema_name || !base_schema_new(base))
		return out_of_memory(&instance->log);
	instance->first_metric = ldms_schema_metric_count_get(base->schema);
	for (int i = 0; (field = sampler_field(instance->sampler, i)); i++)
		if (add_metric(instance, field))
			return -EINVAL;
	if (!base_set_new(base))
		return refuse(&instance->log,
			      "cannot make the set %s; is its name taken, or ldmsd's -m too small?",
			      base->instance_name);
	/* A new set is all zeros, and can be read before the first sample. */
	copy_fields(instance);
	return 0;
}

static void unconfigure(struct instance *instance)
{
	base_set_delete(instance->base);
	base_del(instance->base);
	sampler_close(instance->sampler);
	*instance = (struct instance){ instance->log };
}

static bool refuses_config(struct instance *instance)
{
	if (instance->sampler)
		log_error(&instance->log, "already configured; 'term' and 'load' it first");
	return instance->sampler;
}

/* Takes over @base. Like the rest that ldmsd calls, it returns a positive errno. */
static int configure(struct instance *instance, struct attr_value_list *list, base_data_t base)
{
	const struct config_line line = {
		.cfg_file = av_value(list, "cfg_file"),
		.events = av_value(list, "events"),
		.cumulative = av_value(list, "cumulative"),
	};

	if (!base)
		return EINVAL;
	instance->base = base;
	instance->sampler = sampler_open(&line, &instance->log);
	if (instance->sampler && !make_set(instance))
		return 0;
	unconfigure(instance);
	return EINVAL;
}

static int take_sample(struct instance *instance)
{
	if (!instance->sampler)
		return -refuse(&instance->log, "not configured; 'config' it before 'start'");
	base_sample_begin(instance->base);
	sampler_sample(instance->sampler, ldms_metric_get_u64(instance->base->set, BASE_JOB_ID));
	copy_fields(instance);
	base_sample_end(instance->base);
	return 0;
}

/* The version macros of 4.4 and 4.5 are the same. */
#if __has_include("ldms/ldmsd_plug_api.h")
#include <ldms/ldmsd_plug_api.h>

static void write_log(void *handle, enum severity severity, const char *line)
{
	ovis_log(ldmsd_plug_log_get(handle), severity == SEVERITY_ERROR ? OVIS_LERROR : OVIS_LWARN,
		 "%s\n", line);
}

static int construct(ldmsd_plug_handle_t handle)
{
	struct instance *instance = calloc(1, sizeof(*instance));

	if (!instance)
		return ENOMEM;
	instance->log = (struct log){ write_log, handle };
	ldmsd_plug_ctxt_set(handle, instance);
	return 0;
}

static void destruct(ldmsd_plug_handle_t handle)
{
	struct instance *instance = ldmsd_plug_ctxt_get(handle);

	unconfigure(instance);
	free(instance);
}

static int config(ldmsd_plug_handle_t handle, struct attr_value_list *,
		  struct attr_value_list *list)
{
	struct instance *instance = ldmsd_plug_ctxt_get(handle);

	if (refuses_config(instance))
		return EINVAL;
	return configure(instance, list,
			 base_config(list, ldmsd_plug_cfg_name_get(handle), SAMPLER_NAME,
				     ldmsd_plug_log_get(handle)));
}

static const char *usage(ldmsd_plug_handle_t)
{
	return usage_text;
}

static int sample(ldmsd_plug_handle_t handle)
{
	return take_sample(ldmsd_plug_ctxt_get(handle));
}

// NOLINTNEXTLINE(misc-use-internal-linkage): ldmsd looks it up
[[gnu::visibility("default")]] struct ldmsd_sampler ldmsd_plugin_interface = {
	.base.type = LDMSD_PLUGIN_SAMPLER,
	.base.flags = LDMSD_PLUGIN_MULTI_INSTANCE,
	.base.constructor = construct,
	.base.destructor = destruct,
	.base.config = config,
	.base.usage = usage,
	.sample = sample,
};

#else

static ldmsd_msg_log_f host_log;

static void write_log(void *, enum severity severity, const char *line)
{
	host_log(severity == SEVERITY_ERROR ? LDMSD_LERROR : LDMSD_LWARNING, SAMPLER_NAME ": %s\n",
		 line);
}

static struct instance only_instance = { { write_log } };

static void term(struct ldmsd_plugin *)
{
	unconfigure(&only_instance);
}

static int config(struct ldmsd_plugin *, struct attr_value_list *, struct attr_value_list *list)
{
	if (refuses_config(&only_instance))
		return EINVAL;
	return configure(&only_instance, list,
			 base_config(list, SAMPLER_NAME, SAMPLER_NAME, host_log));
}

static const char *usage(struct ldmsd_plugin *)
{
	return usage_text;
}

static ldms_set_t get_set(struct ldmsd_sampler *)
{
	return only_instance.base ? only_instance.base->set : NULL;
}

static int sample(struct ldmsd_sampler *)
{
	return take_sample(&only_instance);
}

static struct ldmsd_sampler plugin = {
	.base.name = SAMPLER_NAME,
	.base.type = LDMSD_PLUGIN_SAMPLER,
	.base.term = term,
	.base.config = config,
	.base.usage = usage,
	.get_set = get_set,
	.sample = sample,
};

// NOLINTNEXTLINE(misc-use-internal-linkage): ldmsd looks it up
[[gnu::visibility("default")]] struct ldmsd_plugin *get_plugin(ldmsd_msg_log_f log)
{
	host_log = log;
	return &plugin.base;
}

#endif
