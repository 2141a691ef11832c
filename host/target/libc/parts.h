// How a program pays only for what it uses. Code that depends on a flag here is dropped from a
// program in which the flag is constant.
#pragma once

#include <stdbool.h>

// Each is set by the only functions that can bring such a thing about.
extern bool __has_files;          // a stream that is not the console's
extern bool __has_cookies;        // a stream with functions of its own
extern bool __keeps_lines;        // setvbuf with _IOLBF
extern bool __has_wide_text;      // as a format or as a number
extern bool __prints_wide;        // wprintf
extern bool __scans_streams;      // fscanf
extern bool __scans_wide_streams; // fwscanf
extern bool __is_utf8;            // the locale

// The linker defines these, from the program's formats: see host/front/cc/link/formats.c.
extern const bool __prints_reals, __scans_reals, __converts_wide, __numbers_arguments;

// And these, from the services that the program uses: see host/front/cc/link/sharing.c.
extern const bool __has_threads, __has_handlers;

// The program is built with -Os, so short cuts that only save time are left out.
extern const bool __for_size;
