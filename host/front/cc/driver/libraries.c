#include "front/cc/driver/libraries.h"

#include "front/cc/link/archive.h"

typedef struct {
  char *path;
  GBytes *bytes;
  GPtrArray *names; // that it defines; none once it is taken
  const char *compartment;
} Candidate;

static void clear_candidate(void *item) {
  Candidate *candidate = item;
  g_free(candidate->path);
  g_bytes_unref(candidate->bytes);
  g_ptr_array_unref(candidate->names);
}

Libraries libraries_new(Linker *linker, GPtrArray *paths_read) {
  Libraries libraries = {linker, paths_read, g_array_new(false, false, sizeof(Candidate)), -1};
  g_array_set_clear_func(libraries.candidates, clear_candidate);
  return libraries;
}

void libraries_clear(Libraries *libraries) {
  g_array_unref(libraries->candidates);
}

static bool is_needed(const Linker *linker, const Candidate *candidate) {
  for (guint i = 0; i < candidate->names->len; i++)
    if (linker_lacks(linker, candidate->names->pdata[i], candidate->compartment))
      return true;
  return false;
}

static bool search_from(Libraries *libraries, guint first, GError **error) {
  for (bool took = true; took;) {
    took = false;
    for (guint i = first; i < libraries->candidates->len; i++) {
      Candidate *candidate = &g_array_index(libraries->candidates, Candidate, i);
      if (!is_needed(libraries->linker, candidate))
        continue;
      if (!linker_add_bitcode(libraries->linker, candidate->path, candidate->bytes,
                              candidate->compartment, error))
        return false;
      g_ptr_array_set_size(candidate->names, 0);
      took = true;
    }
  }
  return true;
}

static bool add_candidate(Libraries *libraries, const Member *member, const char *compartment,
                          GError **error) {
  GPtrArray *names =
      linker_names_in(libraries->linker, member->path, member->bytes, &compartment, error);
  if (names)
    g_array_append_vals(
        libraries->candidates,
        &(Candidate){g_strdup(member->path), g_bytes_ref(member->bytes), names, compartment}, 1);
  return names;
}

bool libraries_add(Libraries *libraries, const char *path, GBytes *archive, const Input *input,
                   GError **error) {
  g_autoptr(GPtrArray) members = archive_members(path, archive, libraries->paths_read, error);
  guint first = libraries->candidates->len;
  for (guint i = 0; members && i < members->len; i++) {
    const Member *member = members->pdata[i];
    if (input->is_whole ? !linker_add_bitcode(libraries->linker, member->path, member->bytes,
                                              input->compartment, error)
                        : !add_candidate(libraries, member, input->compartment, error))
      return false;
  }
  return members && search_from(libraries, first, error);
}

void libraries_start_group(Libraries *libraries) {
  if (libraries->group < 0)
    libraries->group = (int)libraries->candidates->len;
}

bool libraries_end_group(Libraries *libraries, GError **error) {
  int first = libraries->group;
  libraries->group = -1;
  return first < 0 || search_from(libraries, first, error);
}

bool libraries_finish(Libraries *libraries, GError **error) {
  return search_from(libraries, 0, error);
}
