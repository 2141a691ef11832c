#include "tools/profile/profile.h"

#include "target/runtime/layout.h"

enum { MOST_CALLS = DATA_BYTES, DEEPEST_UNWINDING = 8 };

typedef struct {
  Arc *arc;
  int returns_to;
  Costs before;
} Call;

static void free_share(void *share) {
  g_array_unref(((Share *)share)->calls);
  g_free(share);
}

void profile_switch(Profile *profile, int activity) {
  if (profile->running && profile->running->activity == activity)
    return;
  if ((profile->running = g_hash_table_lookup(profile->shares, &activity)))
    return;
  Share share = {activity, .calls = g_array_new(false, false, sizeof(Call)), -1, -1};
  profile->running = g_memdup2(&share, sizeof share);
  g_hash_table_insert(profile->shares, &profile->running->activity, profile->running);
}

Profile *profile_new(const Program *program, const Rom *rom) {
  int sites = rom ? LOADER_WORDS + (int)rom->code->len + 1 : program_length(program);
  Profile *profile = g_new(Profile, 1);
  *profile = (Profile){program,
                       rom,
                       function_map_find(program),
                       g_new0(Site, sites),
                       sites,
                       .arcs = g_ptr_array_new_with_free_func(g_free),
                       .shares = g_hash_table_new_full(g_int_hash, g_int_equal, NULL, free_share)};
  profile_switch(profile, MAIN_THREAD);
  return profile;
}

void profile_free(Profile *profile) {
  for (int site = 0; site < profile->site_count; site++)
    g_slist_free(profile->sites[site].arcs);
  function_map_clear(&profile->functions);
  g_free(profile->sites);
  g_ptr_array_unref(profile->arcs);
  g_hash_table_unref(profile->shares);
  g_free(profile);
}

int profile_origin(const Profile *profile, int site) {
  return profile->rom ? rom_origin(profile->rom, site) : site;
}

void profile_charge(Profile *profile, int site, CostKind kind, uint64_t cost) {
  int origin = profile->program->has_stops ? profile_origin(profile, site) : NO_INSTRUCTION;
  if (origin >= 0 && program_at(profile->program, origin)->role >= ROLE_STOP) {
    profile->in_stops += cost;
    return;
  }
  profile->sites[site].costs.of[kind] += cost;
  profile->total.of[kind] += cost;
  profile->running->total.of[kind] += cost;
}

void profile_call(Profile *profile, int from, int to, int returns_to) {
  Site *site = &profile->sites[from];
  Arc *arc = NULL;
  for (GSList *each = site->arcs; each; each = each->next)
    arc = ((Arc *)each->data)->to == to ? each->data : arc;
  if (!arc) {
    arc = g_memdup2(&(Arc){from, .to = to}, sizeof *arc);
    site->arcs = g_slist_prepend(site->arcs, arc);
    g_ptr_array_add(profile->arcs, arc);
  }
  arc->count++;
  Share *share = profile->running;
  g_array_append_vals(share->calls, &(Call){arc, returns_to, share->total},
                      share->calls->len < MOST_CALLS);
}

static void leave_to(Share *share, guint depth) {
  for (guint i = depth; i < share->calls->len; i++) {
    const Call *call = &g_array_index(share->calls, Call, i);
    for (int kind = 0; kind < COST_KINDS; kind++)
      call->arc->costs.of[kind] += share->total.of[kind] - call->before.of[kind];
  }
  g_array_set_size(share->calls, depth);
}

// A longjmp or a caught trap passes over some returns.
void profile_jump(Profile *profile, int to) {
  Share *share = profile->running;
  guint depth = share->calls->len;
  for (guint i = depth; i-- > 0 && depth - i <= DEEPEST_UNWINDING;)
    if (g_array_index(share->calls, Call, i).returns_to == to) {
      leave_to(share, i);
      return;
    }
}

void profile_end(Profile *profile) {
  g_autoptr(GList) shares = g_hash_table_get_values(profile->shares);
  for (const GList *share = shares; share; share = share->next)
    leave_to(share->data, 0);
}
