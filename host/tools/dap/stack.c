#include "tools/dap/stack.h"

#include "program/compartment.h"
#include "program/print.h"
#include "tools/dap/node.h"
#include "tools/dap/sources.h"
#include "tools/debug/stops.h"
#include "tools/listing/listing.h"

enum { MOST_DISASSEMBLED = 1 << 16, NATIVE_COLUMN = 44 };

static json_t *list_threads(const Debuggee *d) {
  g_autoptr(GArray) threads = debuggee_threads(d);
  json_t *list = json_array();
  for (guint i = 0; i < threads->len; i++) {
    const LiveThread *thread = &g_array_index(threads, LiveThread, i);
    g_autoptr(GString) name = g_string_new("Interrupt handler");
    if (thread->number != ACTIVITY_HANDLERS)
      g_string_printf(name, thread->number == MAIN_THREAD ? "Thread %d, main" : "Thread %d",
                      thread->number);
    if (thread->number != ACTIVITY_HANDLERS && threads->len > 1) {
      append_thread_state(g_string_append(name, " ("), thread);
      g_string_append_c(name, ')');
    }
    json_array_append_new(
        list, json_pack("{si ss}", "id", thread_of_activity(thread->number), "name", name->str));
  }
  return list;
}

// A running machine cannot be asked.
bool request_threads(Session *s, json_t *arguments, json_t *body, GError **error) {
  (void)arguments, (void)error;
  json_object_set_new(body, "threads",
                      s->pause ? list_threads(s->d)
                      : s->services
                          ? json_pack("[{si ss}]", "id", MAIN_THREAD, "name", "Thread 1, main")
                          : json_array());
  return true;
}

bool stack_look_at_thread(Session *s, json_t *arguments, GError **error) {
  int thread;
  return json_take(arguments, error, "{si}", "threadId", &thread) &&
         debuggee_look_at(s->d, activity_of_thread(thread), error);
}

// An address is the number of an instruction, not counting the stops.
static int address_of(const Debuggee *d, int instruction) {
  return instruction - (int)stop_from(d->stops, instruction);
}

static json_t *address_text(int64_t address) {
  return address < 0 ? json_string("-1") : json_sprintf("0x%05" G_GINT64_MODIFIER "X", address);
}

static json_t *describe_frame(Session *s, guint number) {
  const Debuggee *d = s->d;
  const SourceFrame *source = frame_numbered(d, number)->source;
  g_autofree char *compartment = compartment_name(d->program, source->compartment);
  g_autofree char *name = d->program->compartment_count > 1
                              ? g_strdup_printf("%s [%s]", source->function, compartment)
                              : g_strdup(source->function);
  int at = next_executable(d->program, call_of(d, number)->instruction - 1);
  json_t *frame = json_pack(
      "{si so so ss}", "id", node_keep(s, &(Node){NODE_FRAME, seen_activity(d), .frame = number}),
      "name", json_text(name, -1), "instructionPointerReference", address_text(address_of(d, at)),
      "presentationHint", source->line ? "normal" : "subtle");
  sources_place(s, frame, "source", source->file, source->line);
  return frame;
}

bool request_stack_trace(Session *s, json_t *arguments, json_t *body, GError **error) {
  int first = 0, levels = 0;
  if (!json_take(arguments, error, "{s?i s?i}", "startFrame", &first, "levels", &levels) ||
      !stack_look_at_thread(s, arguments, error))
    return false;
  int64_t count = frame_count(s->d), end = levels > 0 ? MIN((int64_t)first + levels, count) : count;
  json_t *frames = json_array();
  for (int64_t number = MAX(first, 0); number < end; number++)
    json_array_append_new(frames, describe_frame(s, number));
  json_object_update_new(
      body, json_pack("{so sI}", "stackFrames", frames, "totalFrames", (json_int_t)count));
  return true;
}

static json_t *describe_instruction(const Session *s, int index, const char *native) {
  const Debuggee *d = s->d;
  const Instruction *in = program_at(d->program, index);
  g_autoptr(GString) text = g_string_new(NULL);
  instruction_print_brief(text, d->program, in);
  if (*native)
    g_string_append_printf(text, "%*s // %s", MAX(NATIVE_COLUMN - (int)text->len, 0), "", native);
  json_t *row = json_pack(
      "{so so so}", "address", address_text(address_of(d, index)), "instruction",
      json_text(text->str, -1), "symbol",
      json_text(function_numbered(&d->functions, function_owning(&d->functions, index))->name, -1));
  sources_place(s, row, "location", in->file, in->line);
  json_object_del(row, "column");
  if (!json_object_get(row, "location"))
    json_object_del(row, "line");
  return row;
}

// The client must get as many rows as it asks for.
bool request_disassemble(Session *s, json_t *arguments, json_t *body, GError **error) {
  const Debuggee *d = s->d;
  const char *reference;
  char *end;
  int offset = 0, more_offset = 0, count, length = program_length(d->program), index = 0;
  if (!json_take(arguments, error, "{ss si s?i s?i}", "memoryReference", &reference,
                 "instructionCount", &count, "offset", &offset, "instructionOffset", &more_offset))
    return false;
  int64_t first = g_ascii_strtoll(reference, &end, g_str_has_prefix(reference, "0x") ? 16 : 10);
  if (*end || !*reference || first != (int32_t)first || count < 0 || count > MOST_DISASSEMBLED)
    return debugger_fail(error, "Give an instruction's address, and a count of %d at most.",
                         MOST_DISASSEMBLED);
  first += (int64_t)offset + more_offset;
  while (index < length && address_of(d, index) < first)
    index++;
  int start = index, limit = (int)MIN(start + 3 * (int64_t)count, length);
  g_auto(GStrv) native = listing_native_words(d->halt->rom, start, limit);
  json_t *rows = json_array();
  for (int64_t address = first; address < first + count; address++) {
    while (index < limit && program_at(d->program, index)->role >= ROLE_STOP)
      index++;
    bool is_there = address >= 0 && index < limit;
    json_array_append_new(rows, is_there
                                    ? describe_instruction(s, index, native[index - start])
                                    : json_pack("{so ss ss}", "address", address_text(address),
                                                "instruction", "", "presentationHint", "invalid"));
    index += is_there;
  }
  json_object_set_new(body, "instructions", rows);
  return true;
}
