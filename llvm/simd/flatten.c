/* SPDX-License-Identifier: MIT */

#include "flatten.h"

#include <elf.h>

#include "abi.h"
#include "util/compat.h"
#include "util/detect_arch.h"
#include "util/u_math.h"

#define STUB_SIZE 8

#define NAME(function) #function,
static const char *const imports[] = {SIMD_IMPORTS(NAME)};

#define IMPORT_TABLE_SIZE (ARRAY_SIZE(imports) * sizeof(uint64_t))

struct linker {
   const uint8_t *object;
   const Elf64_Shdr *sections;
   unsigned num_sections;
   const Elf64_Shdr *symbols;

   /* Of each section in the image. */
   uint64_t *places;
   struct util_dynarray *image;
};

/* Each jumps through its slot of the import table, which is this far back. */
static void
add_stubs(struct util_dynarray *image)
{
   const uint32_t back = -(uint32_t)IMPORT_TABLE_SIZE;
   memset(util_dynarray_grow_bytes(image, 1, IMPORT_TABLE_SIZE), 0, IMPORT_TABLE_SIZE);

   for (unsigned i = 0; i < ARRAY_SIZE(imports); i++) {
      uint64_t jmp_indirect = 0x25ff | (uint64_t)(back - 6) << 16;
      uint64_t ldr_x16_br = 0x58000010 | (back / 4 & 0x7ffff) << 5 | UINT64_C(0xd61f0200) << 32;
      util_dynarray_append_typed(image, uint64_t, DETECT_ARCH_AARCH64 ? ldr_x16_br : jmp_indirect);
   }
}

static void
place_sections(struct linker *l)
{
   for (unsigned i = 0; i < l->num_sections; i++) {
      const Elf64_Shdr *section = &l->sections[i];
      if (section->sh_type == SHT_SYMTAB)
         l->symbols = section;
      if (section->sh_type != SHT_PROGBITS || !(section->sh_flags & SHF_ALLOC))
         continue;

      l->places[i] = align64(l->image->size, MAX2(section->sh_addralign, 64));
      size_t padding = l->places[i] - l->image->size;
      uint8_t *bytes = util_dynarray_grow_bytes(l->image, 1, padding + section->sh_size);

      memset(bytes, 0, padding);
      memcpy(bytes + padding, l->object + section->sh_offset, section->sh_size);
   }
}

static const Elf64_Sym *
symbol_at(const struct linker *l, size_t index)
{
   return (const Elf64_Sym *)(l->object + l->symbols->sh_offset) + index;
}

static const char *
symbol_name(const struct linker *l, const Elf64_Sym *symbol)
{
   return (const char *)l->object + l->sections[l->symbols->sh_link].sh_offset + symbol->st_name;
}

/* 0 if it has none. */
static uint64_t
symbol_place(const struct linker *l, const Elf64_Sym *symbol)
{
   if (symbol->st_shndx != SHN_UNDEF)
      return l->places[symbol->st_shndx] ? l->places[symbol->st_shndx] + symbol->st_value : 0;

   for (unsigned i = 0; i < ARRAY_SIZE(imports); i++) {
      if (!strcmp(imports[i], symbol_name(l, symbol)))
         return IMPORT_TABLE_SIZE + (uint64_t)i * STUB_SIZE;
   }
   return 0;
}

/* The bits to set in the word at `place`. */
static bool
relocation_bits(unsigned type, uint64_t place, uint64_t target, uint32_t *bits)
{
   uint32_t pages = (target >> 12) - (place >> 12), in_page = target & 0xfff;

   switch (type) {
#if DETECT_ARCH_AARCH64
   case R_AARCH64_CALL26:
   case R_AARCH64_JUMP26:
      *bits = (target - place) >> 2 & 0x3ffffff;
      return true;
   case R_AARCH64_ADR_PREL_PG_HI21:
      *bits = (pages & 3) << 29 | (pages >> 2 & 0x7ffff) << 5;
      return true;
   case R_AARCH64_ADD_ABS_LO12_NC:
   case R_AARCH64_LDST8_ABS_LO12_NC:
      *bits = in_page << 10;
      return true;
   case R_AARCH64_LDST16_ABS_LO12_NC:
      *bits = in_page >> 1 << 10;
      return true;
   case R_AARCH64_LDST32_ABS_LO12_NC:
      *bits = in_page >> 2 << 10;
      return true;
   case R_AARCH64_LDST64_ABS_LO12_NC:
      *bits = in_page >> 3 << 10;
      return true;
   case R_AARCH64_LDST128_ABS_LO12_NC:
      *bits = in_page >> 4 << 10;
      return true;
   case R_AARCH64_PREL32:
#else
   case R_X86_64_PC32:
   case R_X86_64_PLT32:
      (void)pages;
      (void)in_page;
#endif
      *bits = target - place;
      return true;
   default:
      return false;
   }
}

static const char *
relocate(struct linker *l, const Elf64_Shdr *table)
{
   const Elf64_Rela *relocations = (const Elf64_Rela *)(l->object + table->sh_offset);

   for (size_t i = 0; i < table->sh_size / sizeof(*relocations); i++) {
      const Elf64_Rela *relocation = &relocations[i];
      const Elf64_Sym *symbol = symbol_at(l, ELF64_R_SYM(relocation->r_info));
      uint64_t place = l->places[table->sh_info] + relocation->r_offset;
      uint64_t target = symbol_place(l, symbol);
      uint32_t word, bits;

      if (!target || !relocation_bits(ELF64_R_TYPE(relocation->r_info), place,
                                      target + relocation->r_addend, &bits))
         return symbol_name(l, symbol);

      uint8_t *bytes = (uint8_t *)l->image->data + place;
      memcpy(&word, bytes, sizeof(word));
      word |= bits;
      memcpy(bytes, &word, sizeof(word));
   }
   return NULL;
}

static uint32_t
find_entry(const struct linker *l, const char *name)
{
   for (size_t i = 0; i < l->symbols->sh_size / sizeof(Elf64_Sym); i++) {
      const Elf64_Sym *symbol = symbol_at(l, i);
      if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && !strcmp(symbol_name(l, symbol), name))
         return symbol_place(l, symbol);
   }
   return 0;
}

const char *
flatten_object(const void *object, const char *entry_name, struct util_dynarray *image,
               uint32_t *entry)
{
   const Elf64_Ehdr *header = object;
   struct linker l = {
      .object = object,
      .sections = (const Elf64_Shdr *)((const uint8_t *)object + header->e_shoff),
      .num_sections = header->e_shnum,
      .places = rzalloc_array(NULL, uint64_t, header->e_shnum),
      .image = image,
   };

   add_stubs(image);
   place_sections(&l);

   *entry = l.symbols ? find_entry(&l, entry_name) : 0;
   const char *missing = *entry ? NULL : entry_name;
   for (unsigned i = 0; !missing && i < l.num_sections; i++) {
      if (l.sections[i].sh_type == SHT_RELA && l.places[l.sections[i].sh_info])
         missing = relocate(&l, &l.sections[i]);
   }

   ralloc_free(l.places);
   return missing;
}
