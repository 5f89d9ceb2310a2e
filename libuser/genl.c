// SPDX-License-Identifier: BSD-3-Clause
/* Requests to the module's generic netlink family. Each has a socket of its own. */
#include <fcntl.h>
#include <libmnl/libmnl.h>
#include <linux/genetlink.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "device.h"
#include "error.h"
#include "genl.h"

#define HEADERS_SIZE  (NLMSG_HDRLEN + GENL_HDRLEN)
#define RECEIVE_SIZE  65536
#define DUMP_ATTEMPTS 1000

struct exchange {
	uint16_t family;
	uint8_t command;
	uint16_t flags;
	struct attributes request;
	struct arena *arena;
	struct attributes reply;
	bool is_done;
	bool is_torn; /* the dump spans a change */
	int refusal; /* the kernel's errno, or 0 */
	const char *reason;
	const char *place;
};

/* Adds a copy of @attribute and its data. */
int attributes_add(struct arena *arena, struct attributes *list, struct attribute attribute)
{
	char *data = ARENA_NEW(arena, char, attribute.size + 1);
	struct attribute *added = data ? ARENA_APPEND(arena, list->items, list->count) : NULL;

	if (!added)
		return -ENOMEM;
	attribute.data = memcpy(data, attribute.data, attribute.size);
	*added = attribute;
	return 0;
}

static size_t wire_size(const struct attribute *attribute)
{
	return NLA_HDRLEN + NLA_ALIGN(attribute->size);
}

static const char *place_at(const struct attributes *request, uint32_t offset)
{
	size_t end = HEADERS_SIZE;

	for (uint32_t i = 0; i < request->count && offset >= HEADERS_SIZE; i++) {
		end += wire_size(&request->items[i]);
		if (offset < end)
			return request->items[i].place;
	}
	return NULL;
}

static int send_request(struct mnl_socket *socket, const struct exchange *exchange)
{
	const struct attributes *request = &exchange->request;
	const int fd = mnl_socket_get_fd(socket);
	struct genlmsghdr *header;
	struct nlmsghdr *message;
	int size = HEADERS_SIZE;
	void *buffer;

	for (uint32_t i = 0; i < request->count; i++)
		size += wire_size(&request->items[i]);
	buffer = arena_array(exchange->arena, size, 1);
	if (!buffer)
		return -ENOMEM;
	message = mnl_nlmsg_put_header(buffer);
	message->nlmsg_type = exchange->family;
	message->nlmsg_flags = NLM_F_REQUEST | exchange->flags;
	header = mnl_nlmsg_put_extra_header(message, sizeof(*header));
	header->cmd = exchange->command;
	header->version = UAD_GENL_VERSION;
	for (uint32_t i = 0; i < request->count; i++)
		mnl_attr_put(message, request->items[i].type, request->items[i].size,
			     request->items[i].data);

	/* A message must fit the send buffer whole. Only an administrator may pass wmem_max. */
	if (setsockopt(fd, SOL_SOCKET, SO_SNDBUFFORCE, &size, sizeof(size)))
		setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &size, sizeof(size));
	if (mnl_socket_sendto(socket, message, message->nlmsg_len) >= 0)
		return 0;
	return -errno;
}

/* libmnl's own callbacks drop the reason, and the error in NLMSG_DONE. */
static void take_verdict(struct exchange *exchange, const struct nlmsghdr *message)
{
	const size_t fixed =
		message->nlmsg_type == NLMSG_ERROR ? sizeof(struct nlmsgerr) : sizeof(int);
	const struct nlattr *attribute;

	exchange->is_done = true;
	exchange->refusal = -*(const int *)mnl_nlmsg_get_payload(message);
	mnl_attr_for_each(attribute, message, fixed) {
		if (mnl_attr_get_type(attribute) == NLMSGERR_ATTR_MSG)
			exchange->reason =
				arena_strndup(exchange->arena, mnl_attr_get_str(attribute),
					      mnl_attr_get_payload_len(attribute));
		if (mnl_attr_get_type(attribute) == NLMSGERR_ATTR_OFFS)
			exchange->place = place_at(&exchange->request, mnl_attr_get_u32(attribute));
	}
}

static int take_message(struct exchange *exchange, const struct nlmsghdr *message)
{
	const struct nlattr *attribute;

	if (message->nlmsg_flags & NLM_F_DUMP_INTR)
		exchange->is_torn = true;
	if (message->nlmsg_type == NLMSG_ERROR || message->nlmsg_type == NLMSG_DONE) {
		take_verdict(exchange, message);
		return 0;
	}
	mnl_attr_for_each(attribute, message, GENL_HDRLEN) {
		if (attributes_add(exchange->arena, &exchange->reply,
				   (struct attribute){ mnl_attr_get_type(attribute),
						       mnl_attr_get_payload_len(attribute),
						       mnl_attr_get_payload(attribute) }))
			return -ENOMEM;
	}
	return 0;
}

static int receive_reply(struct mnl_socket *socket, struct exchange *exchange)
{
	void *buffer = arena_array(exchange->arena, RECEIVE_SIZE, 1);
	int err = buffer ? 0 : -ENOMEM;

	while (!err && !exchange->is_done && !exchange->is_torn) {
		int left = mnl_socket_recvfrom(socket, buffer, RECEIVE_SIZE);

		if (left < 0 && errno != EINTR)
			return -errno;
		for (const struct nlmsghdr *message = buffer; !err && mnl_nlmsg_ok(message, left);
		     message = mnl_nlmsg_next(message, &left))
			err = take_message(exchange, message);
	}
	return err;
}

/* Succeeds if the kernel answers, even with a refusal. */
static int converse(struct exchange *exchange, struct uncadapt_error *error)
{
	struct mnl_socket *socket = mnl_socket_open2(NETLINK_GENERIC, SOCK_CLOEXEC);
	int on = 1, err;

	if (!socket)
		return fail_errno(error, "cannot open a netlink socket");
	if (mnl_socket_setsockopt(socket, NETLINK_EXT_ACK, &on, sizeof(on)) ||
	    mnl_socket_setsockopt(socket, NETLINK_CAP_ACK, &on, sizeof(on)))
		err = -errno;
	else
		err = send_request(socket, exchange) ?: receive_reply(socket, exchange);
	mnl_socket_close(socket);
	errno = -err;
	return err ? fail_errno(error, "cannot talk to the module over netlink") : 0;
}

/* Outside the initial network namespace, the family looks just as it does with no module. */
static int fail_no_family(struct uncadapt_error *error)
{
	const int fd = device_open(UAD_DEVICE_SELF, O_RDONLY, error);

	if (fd < 0)
		return fd;
	close(fd);
	return fail(
		error, UNCADAPT_ERR_NO_MODULE,
		"the policy cannot be reached from this network namespace; run this on the host, outside any container");
}

static int find_family(struct exchange *exchange, struct uncadapt_error *error)
{
	struct attribute name = { CTRL_ATTR_FAMILY_NAME, sizeof(UAD_GENL_NAME), UAD_GENL_NAME };
	struct exchange lookup = {
		GENL_ID_CTRL, CTRL_CMD_GETFAMILY, NLM_F_ACK, { &name, 1 }, exchange->arena,
	};
	const int err = converse(&lookup, error);

	for (uint32_t i = 0; i < lookup.reply.count; i++)
		if (lookup.reply.items[i].type == CTRL_ATTR_FAMILY_ID)
			exchange->family = *(const uint16_t *)lookup.reply.items[i].data;
	return err ?: exchange->family ? 0 : fail_no_family(error);
}

static enum uncadapt_code code_of(int refusal)
{
	switch (refusal) {
	case EPERM:
	case EACCES:
		return UNCADAPT_ERR_POLICY;
	case ENOENT:
		return UNCADAPT_ERR_UNKNOWN_NAME;
	case E2BIG:
	case ENOSPC:
		return UNCADAPT_ERR_LIMIT;
	default:
		return UNCADAPT_ERR_INVALID;
	}
}

static int fail_refused(const struct exchange *exchange, struct uncadapt_error *error)
{
	int err;

	errno = exchange->refusal;
	if (exchange->reason)
		err = fail(error, code_of(exchange->refusal), "%s", exchange->reason);
	else
		err = fail_errno(error, "the module refuses the request");
	if (exchange->refusal == EPERM)
		error_append(error, "; run this as the host's root");
	if (exchange->place)
		error_prefix(error, "%s", exchange->place);
	return err;
}

static int call(struct exchange *exchange, struct uncadapt_error *error)
{
	const int err = find_family(exchange, error) ?: converse(exchange, error);

	return err ?: exchange->refusal ? fail_refused(exchange, error) : 0;
}

int genl_command(enum uad_command command, const struct attributes *request,
		 struct uncadapt_error *error)
{
	struct arena arena = {};
	const int err = call(&(struct exchange){ 0, command, NLM_F_ACK, *request, &arena }, error);

	arena_free(&arena);
	return err;
}

/* The attributes of all the dump's messages, as of one moment. @arena must be empty. */
int genl_dump(enum uad_command command, struct arena *arena, struct attributes *reply,
	      struct uncadapt_error *error)
{
	for (unsigned int i = 0; i < DUMP_ATTEMPTS; i++) {
		struct exchange exchange = { 0, command, NLM_F_DUMP, .arena = arena };
		const int err = call(&exchange, error);

		*reply = exchange.reply;
		if (!exchange.is_torn)
			return err;
		arena_free(arena);
	}
	return fail(error, UNCADAPT_ERR_BUSY, "the policy changes faster than it can be read");
}
