// The program's source files, as the client knows them.
#pragma once

#include "tools/dap/session.h"

// Fills in the session's paths. A relative name may start from the program's folder, from any above
// that, or from the present one.
void sources_locate(Session *s, const char *program);

// Gives an object its `line`, its `column`, and its source under that key.
void sources_place(const Session *s, json_t *object, const char *key, int file, int line);

// The file that a Source means, or -1.
int sources_match(const Session *s, const json_t *source);

Request request_source;
