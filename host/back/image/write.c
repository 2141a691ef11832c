#include "back/image/image.h"

#include "back/image/boot.h"
#include "back/image/layout.h"
#include "front/ose/ose.h"
#include "target/runtime/layout.h"
#include "target/runtime/protocol.h"
#include <string.h>

static void set_number(GByteArray *image, size_t at, uint32_t number) {
  number = GUINT32_TO_LE(number);
  memcpy(image->data + at, &number, sizeof number);
}

static void add_number(GByteArray *image, uint32_t number) {
  g_byte_array_set_size(image, image->len + 4);
  set_number(image, image->len - 4, number);
}

static void add_text(GByteArray *image, const char *text) {
  g_byte_array_append(image, (const uint8_t *)text, strlen(text) + 1);
}

static void add_bytes(GByteArray *image, GBytes *bytes) {
  g_byte_array_append(image, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

// Returns where the contents start, for end_section().
static size_t begin_section(GByteArray *image, const char *name) {
  add_number(g_byte_array_append(image, (const uint8_t *)name, 4), 0);
  return image->len;
}

static void end_section(GByteArray *image, size_t start) {
  set_number(image, start - 4, image->len - start);
}

static void add_debug_data(GByteArray *image, const Program *program) {
  for (unsigned i = 0; i < program->files->len; i++) {
    const SourceFile *file = program_file(program, i);
    size_t start = begin_section(image, "FILE");
    add_text(image, file->name);
    if (file->text)
      add_text(image, file->text);
    end_section(image, start);
  }
  size_t start = begin_section(image, "LINE");
  for (int i = 0; i < program_length(program); i++) {
    add_number(image, program_at(program, i)->file);
    add_number(image, program_at(program, i)->line);
  }
  end_section(image, start);
  start = begin_section(image, "NAME");
  for (int label = 0; label < program->label_count; label++)
    if (program->label_name[label]) {
      add_number(image, label);
      add_text(image, program->label_name[label]);
    }
  end_section(image, start);
  for (unsigned i = 0; i < program->variables->len; i++) {
    const RegisterName *variable = &g_array_index(program->variables, RegisterName, i);
    start = begin_section(image, "VARI");
    add_number(image, variable->bank << 8 | variable->number);
    add_number(image, variable->file);
    add_number(image, variable->first_line);
    add_number(image, variable->last_line);
    add_text(image, variable->name);
    end_section(image, start);
  }
}

static void add_c_info(GByteArray *image, const CInfo *info) {
  G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);
  size_t start = begin_section(image, "CVAR");
  for (int i = 0; i < C_TABLES; i++) {
    GArray *table = info->tables[i];
    add_number(image, table->len);
    g_byte_array_append(image, (uint8_t *)table->data,
                        table->len * g_array_get_element_size(table));
  }
  end_section(image, start);
}

// `stream` may be NULL.
static GBytes *image_of(const Program *program, GBytes *stream) {
  GByteArray *image = g_byte_array_set_size(g_byte_array_new(), HEADER_BYTES);
  memcpy(image->data, IMAGE_MAGIC, AT_VERSION);

  if (stream) {
    size_t start = begin_section(image, "BOOT");
    add_number(image, OSE_REVISION);
    add_number(image, PROTOCOL_VERSION);
    add_bytes(image, stream);
    end_section(image, start);
  }

  g_autoptr(GBytes) code = ose_write(program);
  size_t start = begin_section(image, "CODE");
  add_bytes(image, code);
  end_section(image, start);
  add_debug_data(image, program);
  if (program->c_info)
    add_c_info(image, program->c_info);
  if (program->wants_fast)
    begin_section(image, "FAST");

  set_number(image, AT_VERSION, IMAGE_VERSION);
  set_number(image, AT_SIZE, image->len);
  set_number(image, AT_CHECKSUM, image_checksum(image->data, image->len));
  return g_byte_array_free_to_bytes(image);
}

GBytes *image_write(const Program *program, GError **error) {
  g_autoptr(Rom) rom = boot_translate(program, error);
  if (!rom)
    return NULL;
  g_autoptr(GBytes) stream = rom->flash->len ? NULL : boot_packets(rom, 0);
  return image_of(program, stream);
}

GBytes *image_write_for_vm(const Program *program) {
  return image_of(program, NULL);
}
