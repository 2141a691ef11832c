#include "machines/services/services.h"

#include "machines/outcome/describe.h"
#include "machines/services/console.h"
#include "machines/services/descriptors.h"
#include "machines/services/drawing.h"
#include "machines/services/files.h"
#include "machines/services/random.h"
#include "machines/services/restarts.h"
#include "machines/services/text.h"
#include "machines/services/window.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// In microseconds. A program that sleeps more often than UNASKED_REFRESH shows only whole frames.
enum { TICK = 10 * 1000, UNASKED_REFRESH = 100 * 1000 };

enum { SLEEP_UNTIL_KEY = 1, SLEEP_NO_REFRESH = 2 };

struct Services {
  ServicesOptions options;
  Console console;
  Descriptors descriptors;
  Canvas canvas;
  Window *window;
  Random random;
  Restarts restarts;
  Panel *panel;
  uint64_t stop_calls_seen;
  bool drawn_since_refresh, leave_at_once, output_is_exact;
  int64_t next_tick, next_refresh;
};

Services *services_new(const ServicesOptions *options) {
  Services *services = g_new0(Services, 1);
  services->options = *options;
  services->options.headless |= !window_is_possible();
  services->console.embedder = options->embedder;
  services->console.interrupted = options->interrupted;
  services->descriptors = descriptors_new(options->arguments);
  services->random = random_seeded(options->seed);
  services->restarts = (Restarts){.cause = STARTED_BY_HOST, .left = options->most_restarts};
  services_restart_timeout(services);
  services->panel = panel_new();
  return services;
}

void services_free(Services *services) {
  g_clear_pointer(&services->window, window_free);
  descriptors_clear(&services->descriptors);
  panel_free(services->panel);
  g_free(services->canvas.pixels);
  g_free(services);
}

void services_restart_timeout(Services *services) {
  double timeout = services->options.timeout;
  services->console.deadline =
      timeout > 0 && timeout < 1e9 ? g_get_monotonic_time() + (int64_t)(timeout * 1e6) : INT64_MAX;
}

static void refresh(Services *services) {
  if (services->window && services->drawn_since_refresh)
    window_refresh(services->window);
  services->drawn_since_refresh = false;
  services->next_refresh = g_get_monotonic_time() + UNASKED_REFRESH;
}

static bool attend(Services *services, Outcome *outcome, int64_t now) {
  const ServicesOptions *options = &services->options;
  services->next_tick = now + TICK;
  console_flush(&services->console);
  if (options->interrupted && *options->interrupted)
    return outcome_stop(outcome, "interrupted");
  if (g_get_monotonic_time() >= services->console.deadline)
    return outcome_stop(outcome, "the timeout was reached");
  if (services->panel->is_off)
    return outcome_stop(outcome, POWER_WAS_CUT);
  if (services->console.write_errno)
    return outcome_stop(outcome, "the output could not be written");
  if (services->window && !window_attend(services->window)) {
    services->leave_at_once = true;
    return outcome_exit(outcome, 1);
  }
  return true;
}

bool services_poll(Services *services, Outcome *outcome) {
  Embedder *embedder = services->options.embedder;
  if (embedder)
    embedder->poll(embedder);
  int64_t now = g_get_monotonic_time();
  if (now >= services->next_refresh)
    refresh(services);
  bool is_due = now >= services->next_tick || embedder || services->panel->is_off;
  return !is_due || attend(services, outcome, now);
}

// A read that gives nothing has waited this long.
static bool leave_unfinished(Reply *reply) {
  *reply = (Reply){.microseconds = TICK, .is_unfinished = true};
  return true;
}

static bool serve_sleep(Services *services, CallProgress *progress, Request *request,
                        Reply *reply) {
  int flags = argument(request, R31, 16), milliseconds = argument(request, R32, 32);
  if (milliseconds < -1)
    refuse(request, "the time %d ms is negative", milliseconds);
  if (request->refused)
    return false;
  if (milliseconds == -1)
    return outcome_exit(request->outcome, 0);
  int64_t start = g_get_monotonic_time();
  if (!progress->has_begun) {
    progress->sleep_left = milliseconds * INT64_C(1000);
    progress->sleep_end = start + progress->sleep_left;
  }
  reply->microseconds = progress->sleep_left;
  if (services->options.headless)
    return true;
  if (!progress->has_begun && !(flags & SLEEP_NO_REFRESH))
    refresh(services);
  if (!attend(services, request->outcome, start))
    return false;
  if (flags & SLEEP_UNTIL_KEY && services->window && window_key(services->window, true) == -1 &&
      progress->sleep_left <= TICK) {
    progress->sleep_left += MAX(milliseconds * INT64_C(1000), TICK);
    progress->sleep_end += MAX(milliseconds * INT64_C(1000), TICK);
  }
  reply->microseconds = MIN(progress->sleep_left, TICK);
  progress->sleep_left -= reply->microseconds;
  reply->is_unfinished = progress->sleep_left;
  g_usleep(MAX(progress->sleep_end - progress->sleep_left - g_get_monotonic_time(), 0));
  services->next_refresh = g_get_monotonic_time() + UNASKED_REFRESH;
  return true;
}

static bool read_console(Services *services, int flags, Reply *reply) {
  uint8_t byte;
  int count = console_read(&services->console, &byte, 1, flags & INKEY_PEEK,
                           flags & INKEY_POLL ? 0 : TICK / 1000);
  int32_t result = count > 0 ? byte : count ? INKEY_NOTHING_YET : CONSOLE_END;
  *reply = (Reply){.result_count = 1, .results = {result}};
  return count >= 0 || flags & INKEY_POLL || leave_unfinished(reply);
}

bool services_would_wait(Services *services, const Call *call) {
  int number = (uint16_t)call->integers[0].value, which = (uint16_t)call->integers[1].value;
  bool reads = number == CALL_READ ? which == STDIN_FILENO
                                   : number == CALL_INKEY && (which & ~INKEY_PEEK) == INKEY_CONSOLE;
  return reads && console_read(&services->console, (uint8_t[1]){0}, 1, true, 0) < 0;
}

int services_read_input(Services *services, uint8_t *bytes, int most) {
  return console_read(&services->console, bytes, most, false, 0);
}

static int read_some(Services *services, int descriptor, uint8_t *bytes, int size) {
  if (descriptor != STDIN_FILENO)
    return descriptors_read(&services->descriptors, descriptor, bytes, size);
  int count = console_read(&services->console, bytes, size, false, TICK / 1000);
  return count == CONSOLE_NOTHING_YET ? -EAGAIN : count;
}

static bool serve_read(Services *services, Request *request, Reply *reply) {
  int descriptor = argument(request, R31, 16), size = argument(request, R32, 32);
  if (size < 1 || size > LONGEST_READ)
    refuse(request, "the size %d is outside 1 to %d", size, LONGEST_READ);
  if (request->refused)
    return false;
  uint8_t bytes[LONGEST_READ];
  int count = read_some(services, descriptor, bytes, size);
  *reply = (Reply){1, {count}, .file = count > 0 ? g_bytes_new(bytes, count) : NULL};
  return count != -EAGAIN || leave_unfinished(reply);
}

static bool serve_file(Services *services, Request *request, Reply *reply) {
  console_flush(&services->console); // the file may be the same pipe or terminal
  descriptors_serve(&services->descriptors, request, reply);
  return !request->refused && (reply->results[0] != -EAGAIN || leave_unfinished(reply));
}

static bool serve_inkey(Services *services, Request *request, Reply *reply) {
  int flags = argument(request, R31, 16);
  if (flags & INKEY_CONSOLE && flags & ~(INKEY_CONSOLE | INKEY_PEEK | INKEY_POLL))
    refuse(request, "the flags %d mix standard input with the window's keys", flags);
  if (request->refused)
    return false;
  if (flags & INKEY_CONSOLE)
    return read_console(services, flags, reply);
  int32_t key = services->window ? window_key(services->window, flags & INKEY_PEEK) : -1;
  if (key != -1 && !(flags & INKEY_SHIFT_AND_LOCKS))
    key &= 0x3E3EFFFF;
  if (key != -1 && !(flags & INKEY_BOTH_SIDES))
    key |= key >> 8 & 0xFF0000;
  int dx = (key == KEY_RIGHT) - (key == KEY_LEFT), dy = (key == KEY_DOWN) - (key == KEY_UP);
  *reply = (Reply){.result_count = 3, .results = {key, dx, dy}};
  return true;
}

static void serve_put_string(Services *services, Request *request) {
  Text text;
  if (text_format(request, &text))
    console_write(&services->console, text.bytes, text.length);
}

static void serve_write(Services *services, Request *request) {
  int stream = argument(request, R31, 16);
  if (stream != STDOUT_FILENO && stream != STDERR_FILENO)
    refuse(request, "the stream is %d, not 1 or 2", stream);
  if (!request_check_arrays(request) || request->refused || !request->call->fetched.bytes)
    return;
  const Call *call = request->call;
  bool is_place = call->integers[R31 - R30].value == (stream | WRITE_PLACE);
  g_autofree char *place = is_place ? describe_place(call->program, call->place) : NULL;
  const void *bytes = place ? place : (const void *)call->bytes;
  size_t length = place ? strlen(place) : call->fetched.bytes;
  if (stream == STDOUT_FILENO) {
    console_write(&services->console, bytes, length);
    services->output_is_exact = true;
  } else {
    console_write_error(&services->console, bytes, length);
  }
}

static bool serve_exit(Services *services, Request *request) {
  int32_t code = argument(request, R31, 32);
  services->leave_at_once = true;
  return !request->refused && outcome_exit(request->outcome, code);
}

static void serve_drawing(Services *services, Request *request) {
  drawing_serve(&services->canvas, request);
  services->drawn_since_refresh = true;
  if (services->window || services->options.headless || request->refused)
    return;
  services->window = window_open(&services->canvas, services->options.title);
  services->options.headless = !services->window;
}

static bool serve(Services *services, CallProgress *progress, Request *request, Reply *reply) {
  switch (request->kind->number) {
  case CALL_EXIT: return serve_exit(services, request);
  case CALL_SLEEP: return serve_sleep(services, progress, request, reply);
  case CALL_INKEY: return serve_inkey(services, request, reply);
  case CALL_READ: return serve_read(services, request, reply);
  case CALL_FILE: return serve_file(services, request, reply);
  case CALL_STORAGE: refuse(request, "the program names no part of the flash"); break;
  case CALL_RESTART: restarts_serve(&services->restarts, request, reply); break;
  case CALL_PUT_STRING: serve_put_string(services, request); break;
  case CALL_WRITE: serve_write(services, request); break;
  case CALL_ARGUMENT: files_describe(services->options.arguments, request, reply); break;
  case CALL_RAND:
    reply->results[0] = random_up_to(&services->random, argument(request, R31, 32));
    reply->result_count = 1;
    break;
  case CALL_FILE_READ:
    reply->file = files_read(services->options.arguments, request);
    reply->results[0] = reply->file ? (int32_t)g_bytes_get_size(reply->file) : 0;
    reply->result_count = 1;
    break;
  case CALL_FILE_WRITE:
    console_flush(&services->console); // the file may be the same pipe or terminal
    files_write(services->options.arguments, request);
    break;
  default: serve_drawing(services, request);
  }
  return !request->refused;
}

bool services_try(Services *services, const Call *call, CallProgress *progress, Reply *reply,
                  Outcome *outcome) {
  *reply = (Reply){0};
  const CallKind *kind = call_kind(call->integers[0]);
  Request request = {.call = call, .kind = kind, .outcome = outcome};
  if (!kind)
    return refuse(&request, "no call has the number 0x%X", argument(&request, R30, 16) & 0xFFFF);
  if (kind == services->options.stop_call && !progress->has_begun &&
      ++services->stop_calls_seen == services->options.stop_count)
    return outcome_stop(outcome, "the call named by --stop-after was reached");
  // The other calls can take long enough that a machine's own polling would come too late.
  bool is_quick = kind->number == CALL_DRAW_POINT || kind->number == CALL_RAND;
  bool goes_on =
      (is_quick || services_poll(services, outcome)) && serve(services, progress, &request, reply);
  progress->has_begun = reply->is_unfinished;
  return goes_on;
}

bool services_call(Services *services, const Call *call, Reply *reply, Outcome *outcome) {
  CallProgress progress = {0};
  while (services_try(services, call, &progress, reply, outcome))
    if (!reply->is_unfinished)
      return true;
  return false;
}

bool services_wants_restart(const Services *services, const Outcome *outcome) {
  return outcome->status == STATUS_TRAP && !services->options.debugger &&
         (services->restarts.follows_trap || outcome->trap == TRAP_WATCHDOG);
}

bool services_restart(Services *services, const Program *program, const Outcome *outcome,
                      int address) {
  g_autofree char *message = restarts_take(&services->restarts, program, outcome, address);
  if (!message)
    return false;
  console_write_error(&services->console, message, strlen(message));
  descriptors_clear(&services->descriptors);
  services->random = random_seeded(services->options.seed);
  return true;
}

bool services_finish(Services *services, const Outcome *outcome, GError **error) {
  Console *console = &services->console;
  if (outcome->status == STATUS_EXIT && console->in_mid_line && !services->output_is_exact)
    console_write(console, "\n", 1);
  console_flush(console);
  refresh(services);
  return !console->write_errno || console->write_errno == EINTR ||
         fail(error, "standard output", "cannot write: %s", g_strerror(console->write_errno));
}

void services_linger(Services *services, const Outcome *outcome) {
  if (services->window && outcome->status == STATUS_EXIT && !services->leave_at_once)
    while (attend(services, &(Outcome){0}, g_get_monotonic_time()))
      g_usleep(TICK);
}

const ServicesOptions *services_options(const Services *services) {
  return &services->options;
}

Panel *services_panel(Services *services) {
  return services->panel;
}

bool services_has_input(Services *services) {
  Embedder *embedder = services->options.embedder;
  return embedder ? embedder->has_input(embedder)
                  : console_read(&services->console, &(uint8_t){0}, 1, true, 0) > 0;
}

const Canvas *services_canvas(const Services *services) {
  return services->canvas.pixels ? &services->canvas : NULL;
}

bool services_has_window(const Services *services) {
  return services->window;
}

bool services_in_mid_line(const Services *services) {
  return services->console.in_mid_line;
}
