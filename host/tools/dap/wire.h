// The Debug Adapter Protocol's messages: JSON, each after a header with its length.
#pragma once

#include "base/error.h"
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef struct {
  int input, output; // descriptors
  GString *received;
  json_int_t last_sent;
  bool has_ended; // nothing more can be read, or written
  bool is_broken; // and the client is to blame
} Wire;

Wire wire_new(int input, int output);
void wire_clear(Wire *wire);

// The next request, with no member that is null; or NULL if there is none yet, or ever. Whatever
// else comes gets an error.
json_t *wire_receive(Wire *wire, bool waits);

// Waits so long at most for the client to send more.
void wire_await(const Wire *wire, int milliseconds);

// These take over the body, which may be NULL.
void wire_respond(Wire *wire, const json_t *request, json_t *body);
void wire_send_event(Wire *wire, const char *name, json_t *body);

void wire_refuse(Wire *wire, const json_t *request, const char *cause);

// A string of any bytes: what is not UTF-8 becomes U+FFFD. A length of -1 takes the whole string.
json_t *json_text(const char *bytes, gssize length);

// json_unpack(), with an error for the client.
bool json_take(json_t *object, GError **error, const char *format, ...);
