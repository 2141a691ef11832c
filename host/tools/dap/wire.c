#include "tools/dap/wire.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#define HEADER_END "\r\n\r\n"

enum { LONGEST_HEADER = 4096, LONGEST_MESSAGE = 16 << 20 };

Wire wire_new(int input, int output) {
  return (Wire){input, output, .received = g_string_new(NULL)};
}

void wire_clear(Wire *wire) {
  g_string_free(wire->received, true);
}

json_t *json_text(const char *bytes, gssize length) {
  g_autofree char *valid = g_utf8_make_valid(bytes, length);
  return json_string(valid);
}

bool json_take(json_t *object, GError **error, const char *format, ...) {
  json_error_t mistake;
  va_list places;
  va_start(places, format);
  bool is_taken = !json_vunpack_ex(object, &mistake, 0, format, places);
  va_end(places);
  return is_taken ||
         fail(error, "the request", "The request's arguments are wrong: %s.", mistake.text);
}

static void send_message(Wire *wire, json_t *message, json_t *body) {
  json_object_set_new(message, "seq", json_integer(++wire->last_sent));
  json_object_set_new(message, "body", body ? body : json_object());
  g_autofree char *text = json_dumps(message, JSON_COMPACT);
  json_decref(message);
  g_autofree char *whole =
      g_strdup_printf("Content-Length: %zu" HEADER_END "%s", strlen(text), text);
  for (size_t done = 0, size = strlen(whole); done < size;) {
    ssize_t part = write(wire->output, whole + done, size - done);
    if (part < 0 && errno != EAGAIN && errno != EINTR) {
      wire->has_ended = true;
      return;
    }
    if (part < 0)
      poll(&(struct pollfd){.fd = wire->output, .events = POLLOUT}, 1, -1);
    done += MAX(part, 0);
  }
}

static json_t *response_to(const json_t *request, bool succeeds) {
  const char *command = json_string_value(json_object_get(request, "command"));
  return json_pack("{ss sO ss sb}", "type", "response", "request_seq",
                   json_object_get(request, "seq"), "command", command ? command : "", "success",
                   succeeds);
}

void wire_respond(Wire *wire, const json_t *request, json_t *body) {
  send_message(wire, response_to(request, true), body);
}

// A client fills in any {name} of the format, so the cause is one of those.
void wire_refuse(Wire *wire, const json_t *request, const char *cause) {
  json_t *response = response_to(request, false), *text = json_text(cause, -1);
  json_object_set_new(response, "message", text);
  bool has_braces = strchr(cause, '{');
  send_message(wire, response,
               json_pack("{s{si ss s{sO}}}", "error", "id", 1, "format",
                         has_braces ? "{_cause}" : json_string_value(text), "variables", "_cause",
                         text));
}

void wire_send_event(Wire *wire, const char *name, json_t *body) {
  send_message(wire, json_pack("{ss ss}", "type", "event", "event", name), body);
}

// For a message with no number to answer.
G_GNUC_PRINTF(2, 3) static void complain(Wire *wire, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *cause = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *line = g_strdup_printf("osecpu-dap: error: %s\n", cause);
  wire_send_event(wire, "output",
                  json_pack("{ss so}", "category", "important", "output", json_text(line, -1)));
}

static void drop_nulls(json_t *value) {
  const char *key;
  json_t *member;
  void *next;
  size_t index;
  json_object_foreach_safe(value, next, key, member) {
    if (json_is_null(member))
      json_object_del(value, key);
    else
      drop_nulls(member);
  }
  json_array_foreach(value, index, member) drop_nulls(member);
}

static json_t *parse_request(Wire *wire, const char *bytes, size_t size) {
  json_error_t mistake;
  g_autoptr(json_t) message = json_loadb(bytes, size, 0, &mistake);
  drop_nulls(message);
  if (!message)
    complain(wire, "a message is not JSON: %s", mistake.text);
  else if (!json_is_integer(json_object_get(message, "seq")))
    complain(wire, "a message has no number in 'seq'");
  else if (g_strcmp0(json_string_value(json_object_get(message, "type")), "request") != 0 ||
           !json_is_string(json_object_get(message, "command")))
    wire_refuse(wire, message, "A message must have the 'type' request, and a 'command'.");
  else
    return g_steal_pointer(&message);
  return NULL;
}

// Whatever stands before the field is passed over, so the message after a bad one is found.
static int64_t stated_length(const char *header, size_t size) {
  g_autoptr(GRegex) field =
      g_regex_new("Content-Length:[ \t]*(\\d+)[ \t]*\r\n", G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match_full(field, header, (gssize)size, 0, 0, &match, NULL))
    return -1;
  g_autofree char *digits = g_match_info_fetch(match, 1);
  return g_ascii_strtoll(digits, NULL, 10);
}

// False if more must be read first.
static bool take_message(Wire *wire, json_t **request) {
  GString *bytes = wire->received;
  const char *end =
      memmem(bytes->str, MIN(bytes->len, LONGEST_HEADER), HEADER_END, strlen(HEADER_END));
  size_t header = end ? end - bytes->str + strlen(HEADER_END) : 0;
  int64_t length = end ? stated_length(bytes->str, header) : 0;
  if (length > LONGEST_MESSAGE || (!end && bytes->len >= LONGEST_HEADER)) {
    complain(wire, "a message's %s is longer than the limit of %d bytes", end ? "body" : "header",
             end ? LONGEST_MESSAGE : LONGEST_HEADER);
    wire->has_ended = wire->is_broken = true;
    g_string_truncate(bytes, 0);
    return false;
  }
  if (!end || header + MAX(length, 0) > bytes->len)
    return false;
  if (length < 0)
    complain(wire, "a message's header has no number in Content-Length");
  else
    *request = parse_request(wire, bytes->str + header, length);
  g_string_erase(bytes, 0, (gssize)header + MAX(length, 0));
  return true;
}

// A signal that is to end the run ends a wait too.
static bool read_more(Wire *wire, bool waits) {
  int ready = poll(&(struct pollfd){.fd = wire->input, .events = POLLIN}, 1, waits ? -1 : 0);
  char block[1 << 16];
  if (!waits && ready < 1)
    return false;
  ssize_t size = ready > 0 ? read(wire->input, block, sizeof block) : -1;
  g_string_append_len(wire->received, block, MAX(size, 0));
  if (!size && (wire->is_broken = wire->received->len))
    complain(wire, "the input ends in the middle of a message");
  wire->has_ended = size < 1;
  return size > 0;
}

void wire_await(const Wire *wire, int milliseconds) {
  if (!wire->received->len)
    poll(&(struct pollfd){.fd = wire->input, .events = POLLIN}, 1, milliseconds);
}

json_t *wire_receive(Wire *wire, bool waits) {
  json_t *request = NULL;
  while (!request && !wire->has_ended &&
         (take_message(wire, &request) || (!wire->has_ended && read_more(wire, waits))))
    ;
  return request;
}
