// The boot stream is not read: the tools always translate the program for the core that they know.
#include "back/image/image.h"

#include "back/image/layout.h"
#include "front/ose/ose.h"
#include <limits.h>
#include <string.h>

// Taking more than there is gives zeros and marks the span as broken.
typedef struct {
  const uint8_t *at, *end;
  bool is_broken;
} Span;

static bool has_more(const Span *span) {
  return span->at < span->end && !span->is_broken;
}

static Span take(Span *span, size_t size) {
  span->is_broken |= size > (size_t)(span->end - span->at);
  Span taken = {span->at, span->at + (span->is_broken ? 0 : size), span->is_broken};
  span->at = taken.end;
  return taken;
}

static uint32_t take_number(Span *span) {
  uint32_t number = 0;
  Span bytes = take(span, sizeof number);
  memcpy(&number, bytes.at, bytes.end - bytes.at);
  return GUINT32_FROM_LE(number);
}

static const char *take_text(Span *span) {
  Span text = take(span, strnlen((const char *)span->at, span->end - span->at) + 1);
  return text.is_broken ? "" : (const char *)text.at;
}

// A name is printed many times, and no real one is longer.
static char *name_of_file(const char *text) {
  return g_strndup(text, strnlen(text, PATH_MAX));
}

static void read_file(Program *program, Span *section) {
  g_autofree char *name = name_of_file(take_text(section));
  program_add_file(program, name, has_more(section) ? take_text(section) : NULL);
}

static void read_lines(Program *program, Span *section) {
  for (int i = 0; i < program_length(program) && !section->is_broken; i++) {
    uint32_t file = take_number(section), line = take_number(section);
    section->is_broken |= file >= program->files->len || line > INT32_MAX;
    program_at(program, i)->file = (int32_t)file;
    program_at(program, i)->line = (int32_t)line;
  }
}

// Names are printed as they are, so they may hold nothing that would drive a terminal.
static void read_names(Program *program, Span *section) {
  while (has_more(section)) {
    uint32_t label = take_number(section);
    const char *name = take_text(section);
    section->is_broken |= label >= (uint32_t)program_label_limit(program) ||
                          (label < (uint32_t)program->label_count && program->label_name[label]);
    for (const char *at = name; *at; at++)
      section->is_broken |= g_ascii_iscntrl(*at);
    if (!section->is_broken)
      program_name_label(program, (int)label, printable(name));
  }
}

static void read_variable(Program *program, Span *section) {
  uint32_t which = take_number(section);
  RegisterName variable = {.bank = (int)(which >> 8), .number = (int)(which & 0xFF)};
  variable.file = (int32_t)take_number(section);
  variable.first_line = (int32_t)take_number(section);
  variable.last_line = (int32_t)take_number(section);
  variable.name =
      g_strcanon(g_strdup(take_text(section)), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '?');
  section->is_broken |= variable.number >= REGISTER_COUNT ||
                        (variable.bank != 'R' && variable.bank != 'P' && variable.bank != 'F');
  g_array_append_val(program->variables, variable);
}

// The names are used by their offsets, so they are cut and cleaned where they lie.
static void tame_names(GArray *names) {
  for (char *name = names->data; name < names->data + names->len; name += strlen(name) + 1) {
    if (strnlen(name, LONGEST_SHOWN_NAME + 1) > LONGEST_SHOWN_NAME)
      name[LONGEST_SHOWN_NAME] = 0;
    g_autofree char *shown = printable(name);
    for (char *at = g_str_equal(shown, name) ? "" : name; *at; at++)
      *at = g_ascii_isprint(*at) ? *at : '?';
  }
}

static void read_c_info(Program *program, Span *section) {
  g_clear_pointer(&program->c_info, c_info_free);
  CInfo *info = program->c_info = c_info_new();
  for (int i = 0; i < C_TABLES; i++) {
    uint32_t count = take_number(section);
    Span table = take(section, (size_t)count * g_array_get_element_size(info->tables[i]));
    g_array_append_vals(g_array_set_size(info->tables[i], 0), table.at,
                        table.is_broken ? 0 : count);
  }
  section->is_broken |= !c_info_is_sound(info);
  if (!section->is_broken)
    tame_names(info->names);
}

static Program *read_sections(const char *path, Span image, GError **error) {
  g_autoptr(Program) program = NULL;
  bool has_lines = false;
  while (has_more(&image)) {
    Span name = take(&image, 4), section = take(&image, take_number(&image));
    if (image.is_broken)
      break;
    if (!program && !memcmp(name.at, "CODE", 4)) {
      g_autoptr(GBytes) code = g_bytes_new_static(section.at, section.end - section.at);
      if (!(program = ose_read(path, code, error)))
        return NULL;
      g_array_set_size(program->files, 0);
    } else if (program && !memcmp(name.at, "FILE", 4)) {
      read_file(program, &section);
    } else if (program && !memcmp(name.at, "LINE", 4)) {
      read_lines(program, &section);
      has_lines = program->files->len > 0;
    } else if (program && !memcmp(name.at, "NAME", 4)) {
      read_names(program, &section);
    } else if (program && !memcmp(name.at, "VARI", 4)) {
      read_variable(program, &section);
    } else if (program && !memcmp(name.at, "CVAR", 4)) {
      read_c_info(program, &section);
    } else if (program && !memcmp(name.at, "FAST", 4)) {
      program->wants_fast = true;
    }
    image.is_broken = section.is_broken;
  }
  if (has_lines && !image.is_broken)
    return g_steal_pointer(&program);
  fail(error, path, "the image's sections are missing or malformed");
  return NULL;
}

bool image_recognise(GBytes *file) {
  size_t size;
  const void *bytes = g_bytes_get_data(file, &size);
  return size && !memcmp(bytes, IMAGE_MAGIC, MIN(size, 4));
}

Program *image_read(const char *path, GBytes *file, GError **error) {
  size_t size;
  const uint8_t *bytes = g_bytes_get_data(file, &size);
  Span image = {bytes, bytes + size, false};
  take(&image, AT_VERSION);
  uint32_t version = take_number(&image), whole_size = take_number(&image);
  uint32_t checksum = take_number(&image);
  if (image.is_broken)
    fail(error, path, "the image is cut short: it has only %zu bytes", size);
  else if (memcmp(bytes, IMAGE_MAGIC, AT_VERSION) != 0)
    fail(error, path, "the image is damaged at its start; was it copied as text?");
  else if (version != IMAGE_VERSION)
    fail(error, path,
         "the image is damaged, or needs newer tools: its format is version %u, and "
         "these read version %d",
         version, IMAGE_VERSION);
  else if (size != whole_size)
    fail(error, path, "the image is %s: it has %zu bytes, and should have %u",
         size < whole_size ? "cut short" : "damaged", size, whole_size);
  else if (checksum != image_checksum(bytes, size))
    fail(error, path, "the image is damaged: its checksum is wrong");
  else
    return read_sections(path, image, error);
  return NULL;
}
