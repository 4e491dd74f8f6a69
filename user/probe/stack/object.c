// SPDX-License-Identifier: GPL-2.0
#include <dwarf.h>
#include <gelf.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "demangle.h"
#include "object.h"
#include "util/message.h"
#include "util/numbers.h"
#include "util/words.h"

#define SECTION_MAX  (256 << 20) /* of those that are read */
#define SECTIONS_MAX 4096
#define SYMBOLS_MAX  (2 << 20)
#define CODES	     4096
#define BLOCK_BITS   8
#define FUNCTION_MAX (1 << 20)

/**
 * struct symbols - a symbol table. Its functions are hashed by the block that they begin in.
 * @list: the symbols
 * @count: their number
 * @strings: the section that has their names
 * @first: for each hash a symbol's number, or 0; there are @count hashes
 * @next: for each symbol the next with its hash
 * @longest: the size of the longest function
 */
struct symbols {
	const Elf64_Sym *list;
	size_t count;
	size_t strings;
	uint32_t *first;
	uint32_t *next;
	uint64_t longest;
};

/**
 * struct object - an open file
 * @next: in the list of them
 * @users: the mappings that refer to it
 * @status: tells it from other files, and from its own later versions
 * @fd: its descriptor, or -1
 * @name: the last part of its path
 * @elf: the file
 * @cfi: its .eh_frame, once @has_read_cfi; or NULL
 * @functions: its .eh_frame_hdr, which lists where functions begin; or NULL
 * @functions_address: the address of that
 * @tables: its dynamic and its full symbol table, once @has_read_symbols
 */
struct object {
	struct object *next;
	size_t users;
	struct stat status;
	int fd;
	char *name;
	Elf *elf;
	Dwarf_CFI *cfi;
	Elf_Data *functions;
	uint64_t functions_address;
	struct symbols tables[2];
	bool has_read_cfi;
	bool has_read_symbols;
};

/* The same few addresses come again in every sample of a stall. */
struct known_code {
	const struct object *object;
	uint64_t address;
	struct code code;
};

static struct object *objects;
static struct known_code codes[CODES];

/* libelf reads a section whole, and the file says how large that is. */
static bool is_reasonable(Elf *elf)
{
	GElf_Ehdr header;
	GElf_Shdr section;
	GElf_Phdr segment;
	size_t count, names;

	if (!gelf_getehdr(elf, &header) || header.e_ident[EI_CLASS] != ELFCLASS64 ||
	    header.e_machine != EM_X86_64 || header.e_phnum > SECTIONS_MAX ||
	    elf_getshdrstrndx(elf, &names) || elf_getshdrnum(elf, &count) || !count)
		return false;
	for (size_t i = 0; i < count; i++)
		if (!gelf_getshdr(elf_getscn(elf, i), &section) ||
		    (section.sh_type == SHT_STRTAB && (section.sh_flags & SHF_COMPRESSED)) ||
		    (section.sh_size > SECTION_MAX &&
		     (section.sh_type == SHT_STRTAB ||
		      !strncmp(elf_strptr(elf, names, section.sh_name) ?: "", ".eh_frame", 9))))
			return false;
	for (int i = 0; i < header.e_phnum; i++)
		if (!gelf_getphdr(elf, i, &segment) ||
		    (segment.p_type == PT_GNU_EH_FRAME && segment.p_filesz > SECTION_MAX))
			return false;
	return true;
}

/* libelf makes room for every section as it opens a file. */
static bool has_few_sections(int fd)
{
	Elf64_Ehdr header;

	return pread(fd, &header, sizeof(header), 0) == sizeof(header) && header.e_shnum &&
	       header.e_shnum <= SECTIONS_MAX && header.e_ident[EI_CLASS] == ELFCLASS64 &&
	       header.e_ident[EI_DATA] == ELFDATA2LSB;
}

static struct object *find_object(const struct stat *status)
{
	struct object *object = objects;

	while (object && (object->status.st_dev != status->st_dev ||
			  object->status.st_ino != status->st_ino ||
			  object->status.st_size != status->st_size ||
			  object->status.st_mtime != status->st_mtime))
		object = object->next;
	return object ? object_hold(object) : NULL;
}

static struct object *add_object(Elf *elf, int fd, const struct stat *status, const char *name)
{
	struct object *object;

	if (!elf || !is_reasonable(elf)) {
		elf_end(elf);
		return NULL;
	}
	object = must(malloc(sizeof(*object)));
	*object = (struct object){
		.next = objects,
		.users = 1,
		.status = *status,
		.fd = fd,
		.name = must(strndup(name, NAME_MAX / 2)),
		.elf = elf,
	};
	objects = object;
	return object;
}

struct object *object_open(int fd, const char *name)
{
	struct object *object = NULL;
	struct stat status;

	elf_version(EV_CURRENT);
	if (!fstat(fd, &status)) {
		object = find_object(&status);
		if (!object && has_few_sections(fd))
			object = add_object(elf_begin(fd, ELF_C_READ, NULL), fd, &status, name);
	}
	if (!object || object->fd != fd)
		close(fd);
	return object;
}

struct object *object_vdso(size_t size)
{
	char *image = (char *)getauxval(AT_SYSINFO_EHDR);
	const struct stat status = {};

	elf_version(EV_CURRENT);
	return find_object(&status) ?:
		       add_object(image ? elf_memory(image, size) : NULL, -1, &status, "vdso");
}

struct object *object_hold(struct object *object)
{
	if (object)
		object->users++;
	return object;
}

static void forget_code(struct known_code *known)
{
	free(known->code.frame);
	free(known->code.function);
	*known = (struct known_code){};
}

void object_put(struct object *object)
{
	struct object **link = &objects;

	if (!object || --object->users)
		return;
	while (*link != object)
		link = &(*link)->next;
	*link = object->next;
	for (size_t i = 0; object->has_read_cfi && i < CODES; i++)
		if (codes[i].object == object)
			forget_code(&codes[i]);
	if (object->cfi)
		dwarf_cfi_end(object->cfi);
	elf_end(object->elf);
	if (object->fd >= 0)
		close(object->fd);
	free(object->tables[0].first);
	free(object->tables[1].first);
	free(object->name);
	free(object);
}

bool object_address(const struct object *object, uint64_t offset, uint64_t *address)
{
	const uint64_t page = getpagesize();
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(object->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) &&
		    offset >= segment.p_offset - segment.p_offset % page &&
		    offset < segment.p_offset + segment.p_filesz) {
			*address = offset + segment.p_vaddr - segment.p_offset;
			return true;
		}
	}
	return false;
}

static void index_symbols(struct symbols *table)
{
	table->first = must(calloc(2 * table->count + 1, sizeof(*table->first)));
	table->next = table->first + table->count;
	for (uint32_t i = 1; i < table->count; i++) {
		const Elf64_Sym *symbol = &table->list[i];
		uint32_t *first = &table->first[(symbol->st_value >> BLOCK_BITS) % table->count];

		if (symbol->st_shndx == SHN_UNDEF || ELF64_ST_TYPE(symbol->st_info) != STT_FUNC ||
		    symbol->st_size > FUNCTION_MAX)
			continue;
		table->next[i] = *first;
		*first = i;
		table->longest = max_u64(table->longest, symbol->st_size);
	}
}

static void read_symbols(struct object *object)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL;
	     !object->has_read_symbols && (section = elf_nextscn(object->elf, section));) {
		struct symbols *table;
		Elf_Data *data;

		if (!gelf_getshdr(section, &header) ||
		    (header.sh_type != SHT_DYNSYM && header.sh_type != SHT_SYMTAB) ||
		    header.sh_size > SYMBOLS_MAX * sizeof(Elf64_Sym))
			continue;
		table = &object->tables[header.sh_type == SHT_SYMTAB];
		if (table->list || header.sh_size < sizeof(Elf64_Sym))
			continue;
		data = elf_getdata_rawchunk(object->elf, (int64_t)header.sh_offset,
					    header.sh_size - header.sh_size % sizeof(Elf64_Sym),
					    ELF_T_SYM);
		if (!data)
			continue;
		*table = (struct symbols){ .list = data->d_buf,
					   .count = data->d_size / sizeof(Elf64_Sym),
					   .strings = header.sh_link };
		index_symbols(table);
	}
	object->has_read_symbols = true;
}

static const char *symbol_name(const struct object *object, const struct symbols *table,
			       const Elf64_Sym *symbol)
{
	return elf_strptr(object->elf, table->strings, symbol->st_name) ?: "";
}

uint64_t object_symbol(struct object *object, const char *name)
{
	const size_t length = strlen(name), compared = length + !!strcmp(name + length - 2, "__");

	read_symbols(object);
	for (const struct symbols *table = object->tables; table < object->tables + 2; table++) {
		for (size_t i = 0; i < table->count; i++) {
			const Elf64_Sym *symbol = &table->list[i];

			if (symbol->st_shndx != SHN_UNDEF &&
			    ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT &&
			    !strncmp(symbol_name(object, table, symbol), name, compared))
				return symbol->st_value;
		}
	}
	return 0;
}

/* Only a symbol whose size covers the address will do. Of several, the shortest name is the usual. */
static const char *function_in(const struct object *object, const struct symbols *table,
			       uint64_t address)
{
	const uint64_t blocks = min_u64((table->longest >> BLOCK_BITS) + 2, table->count);
	const char *best = NULL;

	for (uint64_t back = 0; !best && back < blocks; back++) {
		for (uint32_t i = table->first[((address >> BLOCK_BITS) - back) % table->count]; i;
		     i = table->next[i]) {
			const Elf64_Sym *symbol = &table->list[i];
			const char *name = address - symbol->st_value < symbol->st_size ?
						   symbol_name(object, table, symbol) :
						   "";

			if (*name && (!best || strnlen(name, NAME_MAX) < strnlen(best, NAME_MAX)))
				best = name;
		}
	}
	return best;
}

/* Without this section, libdw would read the whole file, of any size, in search of its contents. */
static bool has_eh_frame(Elf *elf)
{
	GElf_Shdr header;
	size_t names = 0;

	elf_getshdrstrndx(elf, &names);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) &&
		    !strcmp(elf_strptr(elf, names, header.sh_name) ?: "", ".eh_frame"))
			return header.sh_type != SHT_NOBITS && elf_rawdata(section, NULL);
	return false;
}

static void read_cfi(struct object *object)
{
	GElf_Phdr segment;

	if (object->has_read_cfi)
		return;
	object->has_read_cfi = true;
	if (has_eh_frame(object->elf))
		object->cfi = dwarf_getcfi_elf(object->elf);
	for (int i = 0; !object->functions && gelf_getphdr(object->elf, i, &segment); i++) {
		if (segment.p_type != PT_GNU_EH_FRAME)
			continue;
		object->functions = elf_getdata_rawchunk(object->elf, (int64_t)segment.p_offset,
							 segment.p_filesz, ELF_T_SWORD);
		object->functions_address = segment.p_vaddr;
	}
}

/*
 * Where the function begins, which libdw does not tell. .eh_frame_hdr has three words, and then for
 * each function in order its distance from there and a word that is of no use here.
 */
static uint64_t function_start(const struct object *object, uint64_t address)
{
	static const uint8_t usual[] = { 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
					 DW_EH_PE_datarel | DW_EH_PE_sdata4 };
	const Elf_Data *data = object->functions;
	const int32_t *words = data ? data->d_buf : NULL;
	uint64_t start = address;

	if (!words || data->d_size < 3 * sizeof(*words) || memcmp(words, usual, sizeof(usual)) != 0)
		return address;
	for (size_t low = 0, high = (data->d_size / sizeof(*words) - 3) / 2; low < high;) {
		const size_t middle = (low + high) / 2;
		const uint64_t candidate = object->functions_address + words[3 + 2 * middle];

		if (candidate > address) {
			high = middle;
		} else {
			start = candidate;
			low = middle + 1;
		}
	}
	return start;
}

const struct code *object_code(struct object *object, uint64_t address, bool named)
{
	struct known_code *known =
		&codes[(address ^ address >> 12 ^ (uintptr_t)object >> 4) % CODES];
	struct code *code = &known->code;
	const char *symbol;

	if (known->object != object || known->address != address) {
		forget_code(known);
		known->object = object;
		known->address = address;
		read_cfi(object);
		if (object->cfi && dwarf_cfi_addrframe(object->cfi, address, &code->frame))
			code->frame = NULL;
	}
	if (!named || code->function)
		return code;
	read_symbols(object);
	symbol = function_in(object, &object->tables[0], address) ?:
			 function_in(object, &object->tables[1], address);
	code->source = symbol ? object->name : "";
	if (symbol)
		code->function = must(strdup(demangle(symbol).text));
	else
		code->function = formatted("%s+0x%" PRIx64, object->name,
					   code->frame ? function_start(object, address) : address);
	return code;
}
