// SPDX-License-Identifier: BSD-3-Clause
/* The shared objects of this process, as the dynamic linker sees them. */
#include <dlfcn.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "preload.h"

struct link_map *object_at(const void *address)
{
	void *object;
	Dl_info info;

	return dladdr1(address, &info, &object, RTLD_DL_LINKMAP) ? object : NULL;
}

struct nth_object {
	unsigned int index;
	char *path;
};

static int copy_nth_path(struct dl_phdr_info *info, size_t, void *context)
{
	struct nth_object *nth = context;

	if (nth->index--)
		return 0;
	nth->path = strdup(info->dlpi_name);
	return 1;
}

/* A copy, since dlopen() inside dl_iterate_phdr() can deadlock. NULL past the last one. */
static char *object_path(unsigned int index)
{
	struct nth_object nth = { index };

	dl_iterate_phdr(copy_nth_path, &nth);
	return nth.path;
}

void *object_next_symbol(const char *name)
{
	void *symbol = dlsym(RTLD_NEXT, name);
	char *path;

	/* Python and the like load MPI with RTLD_LOCAL, out of RTLD_NEXT's sight. */
	for (unsigned int i = 1; !symbol && (path = object_path(i)); i++) {
		void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);

		free(path);
		if (!handle)
			continue;
		symbol = dlsym(handle, name);
		if (symbol && object_at(symbol) == object_at(stubs))
			symbol = NULL;
		/* What we jump to must never be unloaded. */
		if (!symbol)
			dlclose(handle);
	}
	return symbol;
}

/* glibc has relocated the entries that are addresses. 0 if there is no such entry. */
static uintptr_t dynamic_entry(const struct link_map *object, Elf64_Sxword tag)
{
	for (size_t i = 0; object->l_ld[i].d_tag != DT_NULL; i++) {
		if (object->l_ld[i].d_tag == tag)
			return object->l_ld[i].d_un.d_val;
	}
	return 0;
}

const char *object_soname(const struct link_map *object)
{
	uintptr_t offset = dynamic_entry(object, DT_SONAME);

	return offset ? (const char *)dynamic_entry(object, DT_STRTAB) + offset :
			basename(object->l_name);
}

/* The pages that the dynamic linker made read-only once it had relocated them. */
struct relro {
	const struct link_map *object;
	uintptr_t start;
	size_t size;
};

static int find_relro(struct dl_phdr_info *info, size_t, void *context)
{
	uintptr_t page_mask = -(uintptr_t)getpagesize();
	struct relro *relro = context;

	if (info->dlpi_addr != relro->object->l_addr)
		return 0;
	for (unsigned int i = 0; i < info->dlpi_phnum; i++) {
		uintptr_t start = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;

		if (info->dlpi_phdr[i].p_type != PT_GNU_RELRO)
			continue;
		relro->start = start & page_mask;
		relro->size = ((start + info->dlpi_phdr[i].p_memsz) & page_mask) - relro->start;
	}
	return 1;
}

static void redirect_table(const struct link_map *object, Elf64_Sxword table, Elf64_Sxword size,
			   void *(*choose)(const char *name))
{
	const Elf64_Rela *relocations = (const Elf64_Rela *)dynamic_entry(object, table);
	const Elf64_Sym *symbols = (const Elf64_Sym *)dynamic_entry(object, DT_SYMTAB);
	const char *names = (const char *)dynamic_entry(object, DT_STRTAB);
	size_t count = dynamic_entry(object, size) / sizeof(*relocations);

	for (size_t i = 0; relocations && symbols && i < count; i++) {
		const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
		uint32_t type = ELF64_R_TYPE(relocations[i].r_info);
		void *target;

		if (type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT)
			continue;
		target = symbol->st_shndx == SHN_UNDEF ? choose(names + symbol->st_name) : NULL;
		if (target)
			*(void **)(object->l_addr + relocations[i].r_offset) = target;
	}
}

int object_redirect(const struct link_map *object, void *(*choose)(const char *name))
{
	struct relro relro = { object };

	dl_iterate_phdr(find_relro, &relro);
	if (mprotect((void *)relro.start, relro.size, PROT_READ | PROT_WRITE))
		return -errno;
	redirect_table(object, DT_JMPREL, DT_PLTRELSZ, choose);
	redirect_table(object, DT_RELA, DT_RELASZ, choose);
	mprotect((void *)relro.start, relro.size, PROT_READ);
	return 0;
}
