// Registers and memory.
#include "debug/state.h"

#include "native/word.h"
#include "program/opcode.h"
#include "program/print.h"
#include <inttypes.h>
#include <string.h>

enum { BANK_F = OSE_BANK_KERNEL }; // F registers live in memory, and have no row of their own
enum { USUAL_ELEMENTS = 16 };

static void show_pointer(const Debugger *d, PointerState pointer) {
  const char *type = type_name(pointer.type);
  int origin = rom_origin(d->halt->rom, pointer.index);
  if (pointer.kind == POINTER_DEAD) {
    SAY("a pointer to something freed\n");
  } else if (pointer.kind == POINTER_DATA) {
    SAY("%s %" PRId64 " of %s[%" PRId64 "]%s\n", type ? "element" : "byte", pointer.index,
        type ? type : "an object", pointer.count,
        pointer.index < 0 || pointer.index >= pointer.count ? ", out of bounds" : "");
  } else if (origin < 0) {
    SAY("the system's entry\n");
  } else {
    SAY("code in %s", function_numbered(&d->functions, d->functions.at[origin].function)->name);
    show_place(d, program_at(d->program, origin)->file, program_at(d->program, origin)->line);
  }
}

static void show_float(const Debugger *d, int number) {
  const Rom *rom = d->halt->rom;
  Cell cells[FLOAT_BYTES / 4] = {0};
  int before = __builtin_popcountll(rom->floats & ((UINT64_C(1) << number) - 1));
  if (rom->floats >> number & 1)
    monitor_peek(d->halt->channel, (rom->floats_at + FLOAT_BYTES * before) / 4, cells,
                 G_N_ELEMENTS(cells));
  uint32_t words = cells[FLOAT_WORDS / 4].value;
  if (words == 1)
    SAY("%.9g (32 bits)\n", real_from_bits(REAL_SINGLE, cells[0].value));
  else if (words == 2)
    SAY("%.17g (64 bits)\n",
        real_from_bits(REAL_DOUBLE, (uint64_t)cells[1].value << 32 | cells[0].value));
  else
    SAY("undefined\n");
}

static void show_wide(const Debugger *d, int number) {
  BIG_NUMBER(value);
  outcome_get_integer(d->halt->outcome, number, value);
  g_autofree char *digits = mpz_get_str(NULL, 10, value);
  SAY("%s (%d bits)\n", digits, d->halt->outcome->integers[number].bit);
}

// `row` is -1 for a word of memory, and `name` is NULL for a register that has none.
void show_register(const Debugger *d, const char *name, int row, Cell cell) {
  int bank = row >> 6, value = (int32_t)cell.value;
  SAY("%s%s", name ? name : "", name && row >= 0 ? ":" : "");
  if (row >= 0)
    SAY("%c%02X", "RP-F"[bank], row & 63);
  SAY(" = ");
  if (bank == BANK_F)
    show_float(d, row & 63);
  else if (cell.pointer.kind)
    show_pointer(d, cell.pointer);
  else if (bank == OSE_BANK_P)
    SAY("not set\n");
  else if (row >= 0 && cell.tag == WIDE_TAG && call_of(d, d->selected) != call_of(d, 0))
    SAY("wide, and known only in the innermost frame\n");
  else if (row >= 0 && cell.tag == WIDE_TAG)
    show_wide(d, row);
  else if (row < 0 || d->is_fast)
    SAY("%d\n", value);
  else if (cell.tag == UNKNOWN_TAG)
    SAY("%d (unknown bits)\n", value);
  else if (cell.tag)
    SAY("%d (%d bit%s)\n", value, cell.tag, cell.tag == 1 ? "" : "s");
  else
    SAY("undefined\n");
}

static int row_of(int letter, int number) {
  return ROW(letter == 'R' ? OSE_BANK_R : letter == 'P' ? OSE_BANK_P : BANK_F, number);
}

// The innermost declaration in the selected frame, or NULL.
static const RegisterName *variable_named(const Debugger *d, const char *name) {
  const SourceFrame *source = frame_numbered(d, d->selected)->source;
  const RegisterName *found = NULL;
  for (guint i = 0; i < d->program->variables->len; i++) {
    const RegisterName *each = &g_array_index(d->program->variables, RegisterName, i);
    bool is_visible = each->file == source->file
                          ? each->first_line <= source->line && source->line <= each->last_line
                          : each->last_line == INT32_MAX;
    found = is_visible && g_str_equal(each->name, name) ? each : found;
  }
  return found;
}

// -1 if the name is neither a variable nor a register.
static int row_named(const Debugger *d, const char *name) {
  const RegisterName *variable = variable_named(d, name);
  if (variable)
    return row_of(variable->bank, variable->number);
  name += *name == '$';
  uint64_t number;
  int letter = (unsigned char)g_ascii_toupper(*name);
  return strlen(name) == 3 && strchr("RPF", letter) &&
                 g_ascii_string_to_unsigned(name + 1, 16, 0, REGISTER_COUNT - 1, &number, NULL)
             ? row_of(letter, (int)number)
             : -1;
}

// A pointer to the start of the data that has this name; unset if there is none.
static Cell data_named(const Debugger *d, const char *name) {
  const Program *program = d->program;
  g_autoptr(GString) spelled = g_string_new(NULL);
  for (int label = 0; label < LABEL_COUNT; label++) {
    int at = MAX(program->data_at[label], program->object_at[label]);
    if (at < 0 || !d->halt->rom->label_address[label])
      continue;
    label_print(g_string_truncate(spelled, 0), program, label);
    const Instruction *in = program_at(program, at);
    if (g_str_equal(spelled->str, name))
      return (Cell){
          POINTER_TAG,
          d->halt->rom->label_address[label],
          {POINTER_DATA, in->type, 0, in->op == OP_DATA ? in->items->len : (guint)in->constant}};
  }
  return (Cell){0};
}

static bool find_value(const Debugger *d, const char *name, int *row, Cell *cell) {
  Cell rows[UINT8_MAX + 1];
  *row = row_named(d, name);
  if (*row >= 0 && !frame_rows(d, rows))
    return false;
  *cell = *row >= 0 ? rows[*row] : data_named(d, name);
  if (*row < 0 && !cell->pointer.kind)
    SAY("There is no register, variable or data called '%s' here.\n", name);
  return *row >= 0 || cell->pointer.kind;
}

static void show_element(const Debugger *d, int type, Cell word, uint32_t address) {
  int bytes = type_is_integer(type) ? 1 << scale_of_code(code_of_type(type)) : 4;
  uint32_t bits = word.value >> address % 4 * 8 & UINT32_MAX >> (32 - 8 * bytes);
  if (!type_is_integer(type))
    show_register(d, NULL, -1, word);
  else if (bytes == 4 ? word.pointer.kind : bits == (bytes == 1 ? BYTE_MARK : HALF_MARK))
    SAY(" was never written\n");
  else if (type_is_signed(type))
    SAY(" = %d\n", (int32_t)(bits << (32 - 8 * bytes)) >> (32 - 8 * bytes));
  else
    SAY(" = %u\n", bits);
}

// An object of C has no type, so it is shown in words.
static void show_elements(const Debugger *d, const char *name, Cell cell, int64_t first,
                          int count) {
  PointerState pointer = cell.pointer;
  if (pointer.kind != POINTER_DATA) {
    SAY("%s does not point to live data.\n", name);
    return;
  }
  bool is_typed = type_name(pointer.type);
  int bytes = is_typed ? 1 << scale_of_code(code_of_type(pointer.type)) : 4;
  for (int64_t i = first; i < first + count; i++) {
    int64_t index = pointer.index + i * (is_typed ? 1 : bytes);
    int64_t offset = GET(OSE_PTR_ADDRESS, cell.value) + i * bytes - DATA_BASE;
    if (index < 0 || index >= pointer.count || offset < 0 || offset >= DATA_BYTES) {
      if (i == first)
        SAY("%s[%" PRId64 "] is out of bounds.\n", name, i);
      return;
    }
    Cell word;
    monitor_peek(d->halt->channel, (int)(offset / 4), &word, 1);
    SAY("%s[%" PRId64 "]", name, i);
    show_element(d, pointer.type, word, offset);
  }
}

// NAME, *NAME or NAME[NUMBER]
void command_print(Debugger *d, const char *argument) {
  bool is_element = *argument == '*' || strchr(argument, '[');
  argument += *argument == '*';
  g_autofree char *name = g_strndup(argument, strcspn(argument, "["));
  const char *bracket = argument + strlen(name);
  char *end = NULL;
  int64_t index = *bracket ? g_ascii_strtoll(bracket + 1, &end, 0) : 0;
  int row;
  Cell cell;
  if (!*name || (end && (end == bracket + 1 || !g_str_equal(end, "]") || index != (int32_t)index)))
    SAY("Give a register or a name, as in R01, *P05 or table[3].\n");
  else if (!find_value(d, name, &row, &cell))
    return;
  else if (is_element || row < 0)
    show_elements(d, name, cell, index, is_element ? 1 : USUAL_ELEMENTS);
  else
    show_register(d, variable_named(d, name) ? name : NULL, row, cell);
}

// /COUNT NAME, or NAME
void command_examine(Debugger *d, const char *argument) {
  size_t length = *argument == '/' ? strcspn(argument, " \t") : 0;
  g_autofree char *digits = g_strndup(argument + !!length, length - !!length);
  const char *name = argument + length + strspn(argument + length, " \t");
  int count, row;
  Cell cell;
  if (parse_count(digits, 1, USUAL_ELEMENTS, &count) && find_value(d, name, &row, &cell))
    show_elements(d, name, cell, 0, count);
}

// It leaves out those that are as the program found them.
void info_registers(Debugger *d, const char *argument) {
  Cell rows[UINT8_MAX + 1];
  if (*argument) {
    command_print(d, argument);
  } else if (frame_rows(d, rows)) {
    for (int row = 0; row < ROW(OSE_BANK_EXTRA, 0); row++)
      if (rows[row].pointer.kind ||
          (row < REGISTER_COUNT &&
           (rows[row].value || rows[row].tag < 32 || rows[row].tag == WIDE_TAG)))
        show_register(d, NULL, row, rows[row]);
    for (int number = 0; number < REGISTER_COUNT; number++)
      if (d->halt->rom->floats >> number & 1)
        show_register(d, NULL, ROW(BANK_F, number), (Cell){0});
  }
}

void info_locals(Debugger *d, const char *argument) {
  (void)argument;
  int shown = 0;
  for (guint i = 0; i < d->program->variables->len; i++) {
    const RegisterName *variable = &g_array_index(d->program->variables, RegisterName, i);
    if (variable_named(d, variable->name) == variable) {
      command_print(d, variable->name);
      shown++;
    }
  }
  if (!shown)
    SAY("No register has a name here; see 'info registers' and 'info frame'.\n");
}
