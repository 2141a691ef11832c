// The system calls, for the vm and the core alike. docs/reference/system-calls.md defines them.
#pragma once

#include "machines/bench/panel.h"
#include "machines/services/call.h"
#include "machines/services/canvas.h"
#include <signal.h>

// What the pointers point to must outlive the services.
typedef struct {
  const char *title;      // of the window
  char *const *arguments; // the words after --, ending with NULL
  bool headless;
  uint32_t seed;
  const CallKind *stop_call; // stop on entering this call for the `stop_count`th time; or NULL
  uint64_t stop_count;
  int most_restarts;
  double timeout;                           // in seconds; 0 for none
  const volatile sig_atomic_t *interrupted; // stop once this is not 0; or NULL
  struct HaltHandler *debugger;             // for the machine to call; or NULL
  struct Embedder *embedder;                // or NULL
} ServicesOptions;

typedef struct Services Services;

// The timeout counts from here.
Services *services_new(const ServicesOptions *options);
void services_free(Services *services);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Services, services_free)

// For a machine that takes time to get the program going.
void services_restart_timeout(Services *services);

// Serves a call and fills in the reply. If the call ends the run instead, it sets the outcome's
// status, exit code, trap and detail, and returns false.
bool services_call(Services *services, const Call *call, Reply *reply, Outcome *outcome);

// How far an unfinished call has got. It is zero before a call, and after one.
typedef struct {
  bool has_begun;
  int64_t sleep_left, sleep_end;
} CallProgress;

// The same, for a machine with more to do meanwhile: it waits for a few milliseconds at most. If
// the reply is unfinished, the same call must be made again.
bool services_try(Services *services, const Call *call, CallProgress *progress, Reply *reply,
                  Outcome *outcome);

// Whether the call would have to wait for standard input.
bool services_would_wait(Services *services, const Call *call);

// What has come on standard input, without waiting: a count, 0 at its end, or below 0 for nothing.
int services_read_input(Services *services, uint8_t *bytes, int most);

// Whether a run that ended so is to be followed by another.
bool services_wants_restart(const Services *services, const Outcome *outcome);

// Reports the trap, and gets ready for a fresh run; or gives false, if there have been too many.
// `address` is the machine's own for the place of the trap.
bool services_restart(Services *services, const Program *program, const Outcome *outcome,
                      int address);

// Keeps the window and the output alive. A machine calls it every few milliseconds or more often;
// it costs a reading of the clock. It ends the run, as services_call() does, at the timeout, an
// interrupt, a closed window or a failure to write the output.
bool services_poll(Services *services, Outcome *outcome);

// Completes the output of a run that has ended. False if any of it could not be written.
bool services_finish(Services *services, const Outcome *outcome, GError **error);

// Leaves the window up until it is closed, if the program ran to its end or slept for ever.
void services_linger(Services *services, const Outcome *outcome);

const ServicesOptions *services_options(const Services *services);

// For a model's devices.
Panel *services_panel(Services *services);
bool services_has_input(Services *services);

// The picture, or NULL if nothing was drawn.
const Canvas *services_canvas(const Services *services);

bool services_has_window(const Services *services);
bool services_in_mid_line(const Services *services);
