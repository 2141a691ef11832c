#include "tools/dap/adapter.h"

#include "tools/dap/control.h"
#include "tools/dap/launch.h"
#include "tools/dap/node.h"
#include "tools/dap/points.h"
#include "tools/dap/sources.h"
#include "tools/dap/stack.h"
#include "tools/dap/variables.h"
#include <string.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 5000, LAUNCH_MILLISECONDS = 100 };

static bool request_initialize(Session *s, json_t *arguments, json_t *body, GError **error) {
  static const char *const abilities[] = {"supportsConfigurationDoneRequest",
                                          "supportsFunctionBreakpoints",
                                          "supportsConditionalBreakpoints",
                                          "supportsHitConditionalBreakpoints",
                                          "supportsLogPoints",
                                          "supportsDataBreakpoints",
                                          "supportsEvaluateForHovers",
                                          "supportsClipboardContext",
                                          "supportsSetVariable",
                                          "supportsSetExpression",
                                          "supportsValueFormattingOptions",
                                          "supportsExceptionInfoRequest",
                                          "supportsDelayedStackTraceLoading",
                                          "supportsDisassembleRequest",
                                          "supportsTerminateRequest"};
  const char *paths = "path";
  int shows_invalidation = false;
  if (!json_take(arguments, error, "{s?b s?b s?s s?b}", "linesStartAt1", &s->first_line,
                 "columnsStartAt1", &s->first_column, "pathFormat", &paths,
                 "supportsInvalidatedEvent", &shows_invalidation))
    return false;
  s->shows_invalidation = shows_invalidation;
  for (size_t i = 0; i < G_N_ELEMENTS(abilities); i++)
    json_object_set_new(body, abilities[i], json_true());
  return g_str_equal(paths, "path") || debugger_fail(error, "The only 'pathFormat' is path.");
}

static bool request_launch(Session *s, json_t *arguments, json_t *body, GError **error) {
  (void)arguments, (void)body;
  return !s->has_launched || debugger_fail(error, "A session has only one launch.");
}

static bool request_configuration_done(Session *s, json_t *arguments, json_t *body,
                                       GError **error) {
  (void)arguments, (void)body, (void)error;
  return s->is_configured = true;
}

// A trap that nothing catches always pauses.
static bool request_set_exception_breakpoints(Session *s, json_t *arguments, json_t *body,
                                              GError **error) {
  (void)s, (void)arguments, (void)body, (void)error;
  return true;
}

static const struct {
  const char *command;
  Request *serve;
  enum { ANY_TIME, WHILE_DEBUGGED, WHILE_PAUSED } when;
} requests[] = {
    {"initialize", request_initialize, ANY_TIME},
    {"launch", request_launch, ANY_TIME},
    {"configurationDone", request_configuration_done, ANY_TIME},
    {"setBreakpoints", request_set_breakpoints, ANY_TIME},
    {"setFunctionBreakpoints", request_set_function_breakpoints, ANY_TIME},
    {"setDataBreakpoints", request_set_data_breakpoints, ANY_TIME},
    {"setExceptionBreakpoints", request_set_exception_breakpoints, ANY_TIME},
    {"threads", request_threads, ANY_TIME},
    {"terminate", request_terminate, ANY_TIME},
    {"disconnect", request_disconnect, ANY_TIME},
    {"pause", request_pause, WHILE_DEBUGGED},
    {"source", request_source, WHILE_DEBUGGED},
    {"continue", request_continue, WHILE_PAUSED},
    {"next", request_next, WHILE_PAUSED},
    {"stepIn", request_step_in, WHILE_PAUSED},
    {"stepOut", request_step_out, WHILE_PAUSED},
    {"stackTrace", request_stack_trace, WHILE_PAUSED},
    {"scopes", request_scopes, WHILE_PAUSED},
    {"variables", request_variables, WHILE_PAUSED},
    {"evaluate", request_evaluate, WHILE_PAUSED},
    {"setVariable", request_set_variable, WHILE_PAUSED},
    {"setExpression", request_set_expression, WHILE_PAUSED},
    {"dataBreakpointInfo", request_data_breakpoint_info, WHILE_PAUSED},
    {"exceptionInfo", request_exception_info, WHILE_PAUSED},
    {"disassemble", request_disassemble, WHILE_PAUSED},
};

static bool serve(Session *s, const char *command, json_t *arguments, json_t *body,
                  GError **error) {
  for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
    if (!g_str_equal(requests[i].command, command))
      continue;
    if (requests[i].when != ANY_TIME && !s->debugger)
      return debugger_fail(error, "No program is being debugged.");
    if (requests[i].when == WHILE_PAUSED && !s->pause)
      return debugger_fail(error, "The program is running; pause it first.");
    return requests[i].serve(s, arguments, body, error);
  }
  return debugger_fail(error, "The request '%s' is not supported.", command);
}

// Most clients launch at once. Their breakpoints should come after that, when they can be verified.
static void ask_for_configuration(Session *s) {
  wire_await(&s->wire, LAUNCH_MILLISECONDS);
  wire_send_event(&s->wire, "initialized", NULL);
}

// False if none came. A launch is answered once its program is there.
static bool obey_next(Session *s, bool waits) {
  g_autoptr(json_t) request = wire_receive(&s->wire, waits);
  s->is_leaving |= s->wire.has_ended;
  s->ends_run |= s->is_leaving;
  if (!request)
    return false;
  const char *command = json_string_value(json_object_get(request, "command"));
  g_autoptr(json_t) none = json_object(), body = json_object();
  json_t *arguments = json_object_get(request, "arguments");
  g_autoptr(GError) error = NULL;
  if (!serve(s, command, arguments ? arguments : none, body, &error))
    wire_refuse(&s->wire, request, error_cause(error));
  else if (g_str_equal(command, "launch"))
    s->launch = json_incref(request);
  else
    wire_respond(&s->wire, request, g_steal_pointer(&body));
  if (!error && g_str_equal(command, "initialize"))
    ask_for_configuration(s);
  return true;
}

static void answer_launch(Session *s) {
  if (!s->launch)
    return;
  output_flush(&s->output, false);
  wire_respond(&s->wire, s->launch, NULL);
  g_clear_pointer(&s->launch, json_decref);
  if (s->debugger)
    points_place_early(s);
}

static void on_pause(void *context, const Pause *pause) {
  Session *s = context;
  const Halt *halt = s->d->halt;
  s->pause = pause;
  *s->debugger->handler.wants_pause = false;
  services_finish(s->services, halt->outcome, NULL);
  answer_launch(s);
  while (!s->is_configured && !s->ends_run)
    obey_next(s, true);
  if (!s->debugger->runs_on && !s->ends_run)
    control_announce(s);
  while (!s->debugger->runs_on && !s->ends_run && !halt->is_lost(halt))
    obey_next(s, true);
  services_restart_timeout(s->services);
  nodes_forget(s);
  s->pause = NULL;
}

static void on_log(void *context, const char *lines) {
  output_add(&((Session *)context)->output, "console", lines, strlen(lines));
}

static void attach(FrontEnd *front_end, Debugger *debugger, Services *services) {
  Session *s = (Session *)front_end;
  s->services = services;
  if (!debugger)
    return;
  s->debugger = debugger;
  s->d = &debugger->debuggee;
  debugger->on_pause = on_pause;
  debugger->on_log = on_log;
  debugger->context = s;
  g_autofree char *program = launch_program(s);
  sources_locate(s, program);
}

// A debugged program pauses before its first line, and the requests wait for that.
static void poll_client(Embedder *embedder) {
  Session *s = (Session *)embedder;
  int64_t now = g_get_monotonic_time();
  if (s->pause || (s->launch && s->debugger) || now < s->next_poll)
    return;
  s->next_poll = now + POLL_MICROSECONDS;
  answer_launch(s);
  output_flush(&s->output, false);
  while (!s->ends_run && obey_next(s, false))
    ;
  if (s->ends_run)
    run_interrupt();
}

static void write_output(Embedder *embedder, int stream, const void *bytes, size_t length) {
  output_add(&((Session *)embedder)->output, stream == STDOUT_FILENO ? "stdout" : "stderr", bytes,
             length);
}

static bool has_input(Embedder *embedder) {
  const Session *s = (Session *)embedder;
  return s->input && s->input_at < g_bytes_get_size(s->input);
}

static int read_input(Embedder *embedder, bool leave_unread) {
  Session *s = (Session *)embedder;
  if (!has_input(embedder))
    return CONSOLE_END;
  uint8_t byte = ((const uint8_t *)g_bytes_get_data(s->input, NULL))[s->input_at];
  s->input_at += !leave_unread;
  return byte;
}

// A client may try again after a launch that has failed.
static void run_launch(Session *s) {
  g_autoptr(GError) error = NULL;
  s->has_launched = true;
  s->ends_run = false;
  int status = launch_run(s, &error);
  s->services = NULL;
  s->debugger = NULL;
  s->d = NULL;
  g_clear_pointer(&s->paths, g_strfreev);
  g_clear_pointer(&s->input, g_bytes_unref);
  if (s->launch && status == EXIT_NOT_RUN) {
    g_autofree char *messages = output_take_messages(&s->output);
    wire_refuse(&s->wire, s->launch, error ? error_cause(error) : g_strchomp(messages));
    g_clear_pointer(&s->launch, json_decref);
    s->has_launched = false;
    return;
  }
  answer_launch(s);
  output_flush(&s->output, true);
  wire_send_event(&s->wire, "exited", json_pack("{si}", "exitCode", status));
  wire_send_event(&s->wire, "terminated", NULL);
}

bool adapter_serve(int input, int output, int messages, const Machine *simulator) {
  Session s = {{{write_output, read_input, has_input, poll_client}, attach},
               wire_new(input, output),
               {&s.wire, messages, .unsent = g_string_new(NULL)},
               simulator,
               .first_line = 1,
               .first_column = 1,
               .points = points_new(),
               .nodes = nodes_new(),
               .frame_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  while (!s.is_leaving)
    if (obey_next(&s, true) && s.launch)
      run_launch(&s);
  g_hash_table_unref(s.frame_ids);
  g_array_unref(s.nodes);
  g_array_unref(s.points);
  g_string_free(s.output.unsent, true);
  wire_clear(&s.wire);
  return !s.wire.is_broken;
}
