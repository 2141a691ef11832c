// Where the time of a run goes. It is counted by site: the address of a word on the core, and the
// index of an instruction on the vm. words.c and instructions.c fill it in, and print.c shows it.
#pragma once

#include "back/translate/translate.h"
#include "machines/outcome/functions.h"
#include "machines/outcome/outcome.h"

// A word takes one cycle, and the rest are lost. The vm has only the first, for its instructions.
typedef enum {
  COST_WORDS,
  COST_BRANCH,  // the fetch went the wrong way
  COST_OPERAND, // a word waited for an earlier one's result
  COST_MEMORY,  // a load waited for a store
  COST_DIVIDE,  // or for the upper word of a product
  COST_RUNTIME,
  COST_CALLS,  // system calls, with any wait for the host
  COST_MISSES, // of a page, a link, a constant or a descriptor
  COST_KINDS,
} CostKind;

typedef struct {
  uint64_t of[COST_KINDS];
} Costs;

// The calls from one site to one function.
typedef struct {
  int from, to;
  uint64_t count;
  Costs costs;
} Arc;

typedef struct {
  Costs costs;
  GSList *arcs; // from here
} Site;

// The share of one activity: see outcome.h.
typedef struct {
  int activity;
  Costs total;
  GArray *calls;      // under way
  int previous, last; // sites, for whoever fills in the profile; -1 at first
} Share;

typedef struct {
  const Program *program;
  const Rom *rom; // NULL for the vm
  FunctionMap functions;
  Site *sites;
  int site_count;
  Costs total;
  uint64_t in_stops;  // of the debugger, which count for nothing
  GPtrArray *arcs;    // Arc
  GHashTable *shares; // by activity
  Share *running;
} Profile;

// The program and the ROM must outlive it.
Profile *profile_new(const Program *program, const Rom *rom);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

// The instruction of a site, or NO_INSTRUCTION.
int profile_origin(const Profile *profile, int site);

// What follows counts for that activity.
void profile_switch(Profile *profile, int activity);

void profile_charge(Profile *profile, int site, CostKind kind, uint64_t cost);
void profile_call(Profile *profile, int from, int to, int returns_to);

// After a jump through a pointer, which may be a return.
void profile_jump(Profile *profile, int to);

// Ends the calls that are still under way.
void profile_end(Profile *profile);

static inline uint64_t costs_sum(const Costs *costs) {
  uint64_t sum = 0;
  for (int kind = 0; kind < COST_KINDS; kind++)
    sum += costs->of[kind];
  return sum;
}
