// The program that is being debugged and, while it is halted, its calls that are under way. All
// that the debugger looks up, it finds from here.
#pragma once

#include "machines/outcome/halt.h"

// Frames of inlined functions share one `call`.
typedef struct {
  const SourceFrame *source;
  guint call; // an index into Debuggee.calls
} Frame;

typedef struct {
  const Program *program;
  FunctionMap functions;
  CInfo *c;        // the program's, which may be all but empty
  guint own_types; // the first type that an expression has added
  GArray *stops;   // int: their instructions
  bool is_fast;

  // Of the present halt. Frames count from the innermost.
  Halt *halt;
  int halted;          // the activity that paused; all else is about the one that is looked at
  guint hidden_frames; // of that; see debuggee_enter()
  GArray *calls;       // Caller: the present instruction, then the callers
  GArray *sources;     // SourceFrame
  GArray *frames;      // Frame
  bool is_amid_stores; // optimised C has left its memory in no state of the source
} Debuggee;

// Adds stops to the program.
Debuggee debuggee_new(Program *program);
void debuggee_clear(Debuggee *d);

void debuggee_halt(Debuggee *d, Halt *halt);
void debuggee_resume(Debuggee *d);

// The first instruction of a function may belong to a call that was inlined into it. This hides
// such calls until the program runs on, if the function is the one that paused.
void debuggee_enter(Debuggee *d, const char *function);

// Turns to another activity, or back.
bool debuggee_look_at(Debuggee *d, int activity, GError **error);

// LiveThreads, by number. A handler that has paused comes first, as ACTIVITY_HANDLERS.
GArray *debuggee_threads(const Debuggee *d);

// Such as "priority 16, waits for thread 2".
void append_thread_state(GString *out, const LiveThread *thread);

// Sets an error whose cause is a sentence for the user, and returns false.
bool debugger_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Without those of C's start-up code.
guint frame_count(const Debuggee *d);

// Past the C library, where a waiting thread always is.
guint first_frame_with_source(const Debuggee *d);

bool frame_is_in_c(const Debuggee *d, guint frame);

// Where a call has got to, as CPlace counts.
int call_point(const Debuggee *d, guint call);

// Whether a store to a variable of C may be waiting, or have come early.
bool variable_is_stale(const Debuggee *d, int variable);

static inline bool has_trapped(const Debuggee *d) {
  return d->halt->outcome->status == STATUS_TRAP;
}

static inline int seen_activity(const Debuggee *d) {
  return outcome_activity(d->halt->outcome);
}

static inline guint frames_hidden(const Debuggee *d) {
  return seen_activity(d) == d->halted ? d->hidden_frames : 0;
}

static inline const Frame *frame_numbered(const Debuggee *d, guint number) {
  return &g_array_index(d->frames, Frame, number);
}

static inline const Caller *call_of(const Debuggee *d, guint frame) {
  return &g_array_index(d->calls, Caller, frame_numbered(d, frame)->call);
}

static inline int stop_numbered(const Debuggee *d, guint stop) {
  return g_array_index(d->stops, int, stop);
}

static inline const Instruction *stop_instruction(const Debuggee *d, guint stop) {
  return program_at(d->program, stop_numbered(d, stop));
}
