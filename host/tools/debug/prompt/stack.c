#include "tools/debug/prompt/stack.h"

#include "program/compartment.h"
#include "tools/debug/c_variables.h"
#include "tools/debug/format.h"
#include "tools/debug/prompt/data.h"
#include "tools/debug/prompt/source.h"
#include "tools/listing/parts.h"

void show_call(const Debuggee *d, guint frame) {
  const SourceFrame *source = frame_numbered(d, frame)->source;
  GString *out = g_string_new(source->function);
  append_arguments(out, d, frame);
  append_source_place(out, d, source->file, source->line);
  g_autofree char *compartment = compartment_name(d->program, source->compartment);
  if (d->program->compartment_count > 1)
    g_string_append_printf(out, " [%s]", compartment);
  say_line(out);
}

static void show_frame(const Debuggee *d, guint number) {
  SAY("#%u ", number);
  show_call(d, number);
}

bool command_backtrace(Console *console, const char *argument, GError **error) {
  int most;
  if (!parse_count(argument, 1, INT32_MAX, &most, error))
    return false;
  for (guint number = 0; number < MIN(frame_count(console->d), (guint)most); number++)
    show_frame(console->d, number);
  return true;
}

static bool select_frame(Console *console, int64_t number, GError **error) {
  guint count = frame_count(console->d);
  if (number < 0 || number >= count)
    return debugger_fail(error, "There is no such frame; they are 0 to %u.", count - 1);
  console->selected = number;
  console->list_line = 0;
  show_frame(console->d, number);
  show_line(console);
  return true;
}

bool command_frame(Console *console, const char *argument, GError **error) {
  int number;
  return parse_count(argument, 0, (int)console->selected, &number, error) &&
         select_frame(console, number, error);
}

bool command_up(Console *console, const char *argument, GError **error) {
  int count;
  return parse_count(argument, 1, 1, &count, error) &&
         select_frame(console, (int64_t)console->selected + count, error);
}

bool command_down(Console *console, const char *argument, GError **error) {
  int count;
  return parse_count(argument, 1, 1, &count, error) &&
         select_frame(console, (int64_t)console->selected - count, error);
}

static void show_word(const Debuggee *d, Cell word) {
  GString *out = g_string_new(" = ");
  append_cell(out, d, word, TYPE_SINT32);
  say_line(out);
}

// A frame of C lies below its base.
static void show_frame_of_c(const Debuggee *d, guint frame) {
  g_autofree int *sizes = frame_sizes(d->program, &d->functions, d->halt->rom);
  int bytes = MAX(sizes[function_owning(&d->functions, call_of(d, frame)->instruction)], 0) / 4 * 4;
  Cell base = c_frame_pointer(d, frame, 0, 0), word;
  SAY("A frame of %d bytes below 0x%05X\n", bytes, base.address);
  for (int offset = -4;
       offset >= -bytes && d->halt->read_word(d->halt, cell_advance(base, offset), &word);
       offset -= 4) {
    SAY("  %d", offset);
    show_word(d, word);
  }
}

static void show_saved(const Debuggee *d, const RegisterFile *registers, int bank, uint64_t saved,
                       bool only_changed) {
  for (int number = 0; number < REGISTER_COUNT; number++) {
    Register reg = register_take(registers, bank, number);
    if (saved >> number & 1 && (!only_changed || register_has_changed(&reg))) {
      SAY("  ");
      show_register(d, &reg);
    }
  }
}

// A stack outside the memory is the vm's, whose frames save even the registers that nothing uses.
static void show_entry(const Debuggee *d, int index) {
  RegisterFile registers = {0};
  SavedEntry entry = d->halt->restore(d->halt, index, &registers);
  SAY(entry.is_frame ? "A frame" : "A push");
  if (entry.bytes)
    SAY(" of %d bytes at 0x%05X", entry.bytes, entry.address);
  SAY(" saves\n");
  show_saved(d, &registers, 'R', entry.integers, !entry.bytes);
  show_saved(d, &registers, 'P', entry.pointers, !entry.bytes);
  show_saved(d, &registers, 'F', entry.reals, !entry.bytes);
  if (!entry.is_frame) {
    SAY("  a pointer");
    show_word(d, entry.pushed);
  }
}

bool info_frame(Console *console, const char *argument, GError **error) {
  (void)argument, (void)error;
  const Debuggee *d = console->d;
  show_frame(d, console->selected);
  if (frame_is_in_c(d, console->selected)) {
    show_frame_of_c(d, console->selected);
    return true;
  }
  int first, end;
  frame_entries(d, console->selected, &first, &end);
  if (first == end)
    SAY("It has saved nothing.\n");
  for (int index = first; index < end; index++)
    show_entry(d, index);
  return true;
}
