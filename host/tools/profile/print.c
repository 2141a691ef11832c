#include "tools/profile/print.h"

#include "program/compartment.h"
#include <inttypes.h>
#include <string.h>

enum { MOST_ROWS = 15, NOBODY = -1 };

static const char *const cost_names[COST_KINDS] = {"Words",  "Branch",  "Operand", "Memory",
                                                   "Divide", "Runtime", "System",  "Misses"};

static const char *unit_of(const Profile *profile) {
  return profile->rom ? "Cycles" : "Executed";
}

static int shown_kinds(const Profile *profile) {
  return profile->rom ? COST_KINDS : 0;
}

typedef struct {
  const char *function;
  const char *file;
  int line, compartment;
} Where;

// A word that belongs to no instruction counts for the top level.
static Where where_is(const Profile *profile, int site) {
  int origin = profile_origin(profile, site);
  const Instruction *in = origin >= 0 ? program_at(profile->program, origin) : &(Instruction){0};
  int function = origin >= 0 ? function_owning(&profile->functions, origin) : TOP_LEVEL;
  const Rom *rom = profile->rom;
  if (rom && (site == rom->threads_rest || site == rom->handler_ends))
    return (Where){site == rom->threads_rest ? "(idle)" : "(interrupts)",
                   program_name(profile->program), 0, NOBODY};
  return (Where){function_numbered(&profile->functions, function)->name,
                 program_file(profile->program, in->file)->name, in->line,
                 compartment_of(profile->program, origin)};
}

static void append_text(GString *out, const char *before, const char *text) {
  append_printable(g_string_append(out, before), text, -1);
}

// Each compartment has its own copy of the library, so a name alone is not enough.
static char *function_name(const Profile *profile, Where where, const char *name) {
  if (where.compartment <= MAIN_COMPARTMENT)
    return g_strdup(name);
  g_autofree char *compartment = compartment_name(profile->program, where.compartment);
  return g_strdup_printf("%s [%s]", name, compartment);
}

typedef enum { BY_FUNCTION, BY_LINE, BY_COMPARTMENT, BY_THREAD } Grouping;

static char *name_of_site(const Profile *profile, int site, Grouping grouping) {
  Where where = where_is(profile, site);
  if (grouping == BY_COMPARTMENT && where.compartment != NOBODY)
    return compartment_name(profile->program, where.compartment);
  return grouping == BY_LINE && where.line ? g_strdup_printf("%s:%d", where.file, where.line)
                                           : function_name(profile, where, where.function);
}

static char *name_of_activity(int activity) {
  return activity == ACTIVITY_HANDLERS ? g_strdup("(handlers)")
         : activity == ACTIVITY_IDLE   ? g_strdup("(idle)")
                                       : g_strdup_printf("%d", activity);
}

// It takes the name.
static void add_to(GHashTable *sums, char *name, const Costs *costs) {
  Costs sum = *costs;
  const Costs *so_far = g_hash_table_lookup(sums, name);
  for (int kind = 0; so_far && kind < COST_KINDS; kind++)
    sum.of[kind] += so_far->of[kind];
  g_hash_table_replace(sums, name, g_memdup2(&sum, sizeof sum));
}

// Adds up the costs that get the same name.
static GHashTable *sum_by(const Profile *profile, Grouping grouping) {
  GHashTable *sums = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr(GList) shares = g_hash_table_get_values(profile->shares);
  for (const GList *each = shares; each && grouping == BY_THREAD; each = each->next) {
    const Share *share = each->data;
    add_to(sums, name_of_activity(share->activity), &share->total);
  }
  for (int site = 0; site < profile->site_count && grouping != BY_THREAD; site++)
    if (costs_sum(&profile->sites[site].costs))
      add_to(sums, name_of_site(profile, site, grouping), &profile->sites[site].costs);
  return sums;
}

static int most_first(const void *first, const void *second, void *sums) {
  uint64_t a = costs_sum(g_hash_table_lookup(sums, first));
  uint64_t b = costs_sum(g_hash_table_lookup(sums, second));
  return a == b ? strcmp(first, second) : a < b ? 1 : -1;
}

static void append_row(GString *out, const Profile *profile, const Costs *costs, const char *name) {
  g_string_append_printf(out, "%10" PRIu64 " %5.1f", costs_sum(costs),
                         100.0 * (double)costs_sum(costs) /
                             (double)MAX(costs_sum(&profile->total), 1));
  for (int kind = 0; kind < shown_kinds(profile); kind++)
    g_string_append_printf(out, " %9" PRIu64, costs->of[kind]);
  append_text(out, "  ", name);
  g_string_append_c(out, '\n');
}

static void append_table(GString *out, const Profile *profile, Grouping grouping) {
  static const char *const headings[] = {"Function", "Line", "Compartment", "Thread"};
  g_autoptr(GHashTable) sums = sum_by(profile, grouping);
  g_autoptr(GList) names = g_list_sort_with_data(g_hash_table_get_keys(sums), most_first, sums);
  g_string_append_printf(out, "%10s %5s", unit_of(profile), "%");
  for (int kind = 0; kind < shown_kinds(profile); kind++)
    g_string_append_printf(out, " %9s", cost_names[kind]);
  g_string_append_printf(out, "  %s\n", headings[grouping]);
  int rows = 0;
  for (const GList *name = names; name && rows++ < MOST_ROWS; name = name->next)
    append_row(out, profile, g_hash_table_lookup(sums, name->data), name->data);
}

void profile_append_tables(GString *out, const Profile *profile) {
  append_table(out, profile, BY_FUNCTION);
  append_row(out, profile, &profile->total, "(all)");
  append_table(g_string_append_c(out, '\n'), profile, BY_LINE);
  if (profile->program->compartment_count > 1)
    append_table(g_string_append_c(out, '\n'), profile, BY_COMPARTMENT);
  if (g_hash_table_size(profile->shares) > 1)
    append_table(g_string_append_c(out, '\n'), profile, BY_THREAD);
}

static void append_costs(GString *out, const Profile *profile, const Costs *costs) {
  g_string_append_printf(out, " %" PRIu64, costs_sum(costs));
  for (int kind = 0; kind < shown_kinds(profile); kind++)
    g_string_append_printf(out, " %" PRIu64, costs->of[kind]);
  g_string_append_c(out, '\n');
}

// A name that starts with a bracket would be read as the number of an earlier one.
static void append_names(GString *out, const Profile *profile, const char *file_key,
                         const char *function_key, Where where) {
  append_text(out, file_key, *where.file == '(' ? "./" : "");
  append_text(out, "", where.file);
  bool has_brackets = *where.function == '(' && g_str_has_suffix(where.function, ")");
  g_autofree char *bare =
      g_strndup(where.function + has_brackets, strlen(where.function) - 2 * (size_t)has_brackets);
  g_autofree char *function = function_name(profile, where, bare);
  append_text(out, function_key, function);
  g_string_append_c(out, '\n');
}

void profile_append_callgrind(GString *out, const Profile *profile) {
  g_string_append(out, "# callgrind format\nversion: 1\ncreator: osecpu-sim\n"
                       "positions: instr line\nevents: ");
  g_string_append(out, unit_of(profile));
  for (int kind = 0; kind < shown_kinds(profile); kind++)
    append_text(out, " ", cost_names[kind]);
  append_costs(g_string_append(out, "\nsummary:"), profile, &profile->total);
  for (int site = 0; site < profile->site_count; site++) {
    if (!costs_sum(&profile->sites[site].costs))
      continue;
    append_names(out, profile, "\nfl=", "\nfn=", where_is(profile, site));
    g_string_append_printf(out, "0x%X %d", site, where_is(profile, site).line);
    append_costs(out, profile, &profile->sites[site].costs);
  }
  for (guint i = 0; i < profile->arcs->len; i++) {
    const Arc *arc = profile->arcs->pdata[i];
    Where from = where_is(profile, arc->from), to = where_is(profile, arc->to);
    append_names(out, profile, "\nfl=", "\nfn=", from);
    append_names(out, profile, "cfl=", "\ncfn=", to);
    g_string_append_printf(out, "calls=%" PRIu64 " 0x%X %d\n0x%X %d", arc->count, arc->to, to.line,
                           arc->from, from.line);
    append_costs(out, profile, &arc->costs);
  }
}
