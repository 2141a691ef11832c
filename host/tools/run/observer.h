// What follows a run instruction by instruction: its trace and its profile.
#pragma once

#include "back/translate/translate.h"
#include "machines/outcome/retirement.h"
#include "machines/services/services.h"
#include <stdio.h>

typedef struct Observer Observer;

// Either path may be NULL, and so is `rom` for the vm. NULL if the trace cannot be opened.
Observer *observer_new(const Program *program, const Rom *rom, const char *trace,
                       const char *profile, GError **error);
void observer_free(Observer *observer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Observer, observer_free)

// A core calls the first. The vm calls the second, and writes the trace's lines itself.
void observe_word(void *observer, const Retirement *word);
void observe_instruction(void *observer, int instruction, int activity);
FILE *observer_trace(const Observer *observer); // or NULL

// Prints the profile's tables, and writes its file.
bool observer_show_profile(Observer *observer, Services *services, uint64_t cycles, GError **error);

bool observer_publish_trace(Observer *observer, GError **error);
