#include "tools/run/report.h"

#include "base/file.h"
#include "machines/outcome/backtrace.h"
#include "program/compartment.h"
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { REPORTED_REGISTERS = 0x30 };

static void set_text(json_t *object, const char *key, const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  json_object_set_new(object, key, json_string(valid));
}

static void set_number(json_t *object, const char *key, json_int_t number) {
  json_object_set_new(object, key, json_integer(number));
}

static void set_compartment(json_t *object, const Program *program, int compartment) {
  g_autofree char *name = compartment_name(program, compartment);
  if (program->compartment_count > 1)
    set_text(object, "compartment", name);
}

static void set_backtrace(json_t *report, const Program *program, const GArray *frames) {
  json_auto_t *all = json_array();
  for (guint i = 0; i < frames->len; i++) {
    const SourceFrame *frame = &g_array_index(frames, SourceFrame, i);
    json_t *entry = json_object();
    set_text(entry, "function", frame->function);
    if (frame->line) {
      set_text(entry, "file", program_file(program, frame->file)->name);
      set_number(entry, "line", frame->line);
    }
    set_compartment(entry, program, frame->compartment);
    json_array_append_new(all, entry);
  }
  if (frames->len)
    json_object_set(report, "backtrace", all);
}

static void set_threads(json_t *report, const Program *program, const Outcome *outcome) {
  json_auto_t *all = json_array();
  for (int i = 0; i < outcome->thread_count; i++) {
    const ThreadState *thread = &outcome->threads[i];
    g_autoptr(GArray) frames = backtrace_frames_of_thread(program, thread);
    json_t *entry = json_object();
    set_number(entry, "thread", thread->number);
    if (thread->owner)
      set_number(entry, "waits_for", thread->owner);
    set_backtrace(entry, program, frames);
    json_array_append_new(all, entry);
  }
  if (outcome->thread_count)
    json_object_set(report, "threads", all);
}

static void set_trap(json_t *report, const Program *program, const Outcome *outcome) {
  set_text(report, "trap", trap_name(outcome->trap));
  if (outcome->thread)
    set_number(report, "thread", outcome->thread);
  if (outcome->is_in_handler)
    json_object_set_new(report, "in_handler", json_true());
  set_threads(report, program, outcome);
  if (outcome->instruction < 0 || outcome->instruction >= program_length(program))
    return;
  set_number(report, "instruction", outcome->instruction);
  Place place = program_place(program, backtrace_blamed(program, outcome));
  json_t *source = json_object();
  set_text(source, "file", place.path);
  if (place.line > 0)
    set_number(source, "line", place.line);
  json_object_set_new(report, "source", source);
  set_compartment(report, program, compartment_of(program, outcome->instruction));
  g_autoptr(GArray) frames = backtrace_frames(program, outcome);
  set_backtrace(report, program, frames);
}

// Jansson has no integers beyond 64 bits, so this last member is written by hand.
static void append_registers(GString *json, const Outcome *outcome) {
  BIG_NUMBER(value);
  g_string_append(g_string_truncate(json, json->len - 1), ", \"registers\": {");
  for (int i = 0; outcome->has_registers && i < REPORTED_REGISTERS; i++) {
    g_string_append_printf(json, "%s\"R%02X\": {\"value\": ", i ? ", " : "", i);
    outcome_get_integer(outcome, i, value);
    big_print(json, value);
    g_string_append_printf(json, ", \"bit\": %d}", outcome->integers[i].bit);
  }
  g_string_append(json, "}}\n");
}

bool report_write(const char *path, const Program *program, const Outcome *outcome,
                  const char *message, GError **error) {
  json_auto_t *report = json_object();
  set_text(report, "status", status_name(outcome->status));
  if (outcome->status == STATUS_EXIT)
    set_number(report, "exit_code", outcome->exit_code);
  if (outcome->status == STATUS_TRAP)
    set_trap(report, program, outcome);
  if (*outcome->detail)
    set_text(report, "detail", outcome->detail);
  if (message)
    set_text(report, "error", message);
  set_number(report, "cycles", (json_int_t)outcome->cycles);
  g_autofree char *others = json_dumps(report, 0);
  g_autoptr(GString) json = g_string_new(others);
  append_registers(json, outcome);
  return file_write(path, json->str, json->len, error);
}
