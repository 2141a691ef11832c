#include "front/cc/link/rights.h"

#include "program/call_groups.h"
#include "program/device.h"
#include <string.h>

typedef struct {
  const GPtrArray *compartments;
  Compartment *compartment;
  const char *option; // for messages
  GError **error;
} Reading;

bool rights_hold(const Compartment *compartment, Grant kind, int value) {
  for (guint i = 0; i < compartment->rights->len; i++) {
    Right right = g_array_index(compartment->rights, Right, i);
    if (right.kind == kind && right.value == value)
      return true;
  }
  return false;
}

// Of the kinds that have one value, the last counts.
static bool give(Compartment *compartment, Grant kind, int value) {
  GArray *rights = compartment->rights;
  for (guint i = rights->len; i--;) {
    Right old = g_array_index(rights, Right, i);
    if (old.kind == kind && (old.value == value || kind > GRANT_RESTART))
      g_array_remove_index(rights, i);
  }
  g_array_append_vals(rights, &(Right){kind, value}, 1);
  return true;
}

static bool give_calls(Compartment *compartment, const char *name) {
  const CallGroup *group = call_groups;
  while (group->name && !g_str_equal(group->name, name))
    group++;
  for (const int *call = group->calls; *call; call++)
    give(compartment, GRANT_CALL, *call);
  return group->name;
}

// The number of one that can take rights; otherwise it fails, and gives 0.
static int restricted(const Reading *r, const char *name) {
  int number = compartment_number(r->compartments, name);
  if (number < 0)
    fail(r->error, r->option, "no file is in a compartment '%s'", name);
  else if (!number)
    fail(r->error, r->option,
         "the compartment '%s' has main(), so it has every right and no limit, and is never "
         "restarted",
         name);
  return MAX(number, 0);
}

static bool read_number(const Reading *r, const char *name, const char *text, int most,
                        int *number) {
  char *end = NULL;
  guint64 value = text && g_ascii_isdigit(*text) ? g_ascii_strtoull(text, &end, 10) : 0;
  int shift = !end ? 0 : g_ascii_toupper(*end) == 'K' ? 10 : *end == 'M' ? 20 : 0;
  *number = (int)(value << shift);
  return (end && !end[shift != 0] && value <= (guint64)most >> shift) ||
         fail(r->error, r->option, "write %s=N, with a number from 0 to %d", name, most);
}

static bool refuse_grant(const Reading *r, const char *name) {
  g_autoptr(GString) groups = g_string_new(NULL);
  for (const CallGroup *group = call_groups; group->name; group++)
    g_string_append_printf(groups, "%s, ", group->name);
  return fail(r->error, r->option,
              "'%s' cannot be granted; there are %sno-output, threads, threads=PRIORITY, handlers, "
              "restart=COMPARTMENT and the devices " DEVICE_NAMES,
              name, groups->str);
}

static bool read_grant(const Reading *r, const char *name, const char *value) {
  Compartment *compartment = r->compartment;
  int number = MAIN_PRIORITY;
  if (g_str_equal(name, "threads"))
    return (!value || read_number(r, name, value, HIGHEST_PRIORITY, &number)) &&
           give(compartment, GRANT_THREADS, number);
  if (g_str_equal(name, "restart") && value)
    return (number = restricted(r, value)) &&
           (r->compartments->pdata[number] != compartment ||
            fail(r->error, r->option, "a compartment cannot restart itself")) &&
           give(compartment, GRANT_RESTART, number);
  if (value)
    return refuse_grant(r, name);
  if (g_str_equal(name, "handlers")) {
    EACH (Compartment, other, r->compartments)
      if (other != compartment && rights_hold(other, GRANT_HANDLERS, 1))
        return fail(r->error, r->option, "only one compartment can have the handlers, and '%s' has",
                    other->name);
    return give(compartment, GRANT_HANDLERS, 1);
  }
  if (!device_named(name))
    return g_str_equal(name, "no-output") || give_calls(compartment, name) || refuse_grant(r, name);
  g_hash_table_add(compartment->devices, (char *)device_named(name)->name);
  return !is_storage(device_named(name)) || give_calls(compartment, "storage");
}

static bool read_quota(const Reading *r, const char *name, const char *value) {
  static const char *const names[GRANT_KINDS] = {[GRANT_HEAP] = "heap",
                                                 [GRANT_OBJECTS] = "objects",
                                                 [GRANT_STACK] = "stack",
                                                 [GRANT_CYCLES] = "cycles"};
  int number;
  for (Grant kind = 0; kind < GRANT_KINDS; kind++)
    if (!g_strcmp0(names[kind], name))
      return read_number(r, name, value, INT32_MAX, &number) && give(r->compartment, kind, number);
  return fail(r->error, r->option,
              "there is no quota '%s'; there are heap, objects, stack and cycles", name);
}

static bool read_option(const GPtrArray *compartments, const char *flag, const char *text,
                        bool (*read_item)(const Reading *, const char *, const char *),
                        GError **error) {
  g_autofree char *option = g_strdup_printf("%s %s", flag, text);
  g_auto(GStrv) halves = g_strsplit(text, ":", 2);
  if (!*halves || !halves[1] || !*halves[1])
    return fail(error, option, "write the compartment's name, a colon, and a list with commas");
  Reading r = {compartments, .option = option, error};
  int number = restricted(&r, halves[0]);
  r.compartment = compartments->pdata[number];
  g_auto(GStrv) items = g_strsplit(halves[1], ",", -1);
  for (char **item = items; number && *item; item++) {
    char *value = strchr(*item, '=');
    if (value)
      *value++ = '\0';
    if (!read_item(&r, *item, value))
      return false;
  }
  return number;
}

// C prints from many places, such as assert(), so it may unless it is told not to.
static bool prints_by_default(const Compartment *compartment, const GPtrArray *grants) {
  g_autofree char *pattern = g_strdup_printf("^%s:(.*,)?no-output(,|$)", compartment->name);
  for (guint i = 0; grants && i < grants->len; i++)
    if (g_regex_match_simple(pattern, grants->pdata[i], G_REGEX_RAW, 0))
      return false;
  return !compartment->guest;
}

bool rights_read(const GPtrArray *compartments, const GPtrArray *grants, const GPtrArray *quotas,
                 GError **error) {
  EACH (Compartment, compartment, compartments) {
    if (compartment->guest)
      give(compartment, GRANT_GUEST, 1);
    if (prints_by_default(compartment, grants))
      give_calls(compartment, "output");
  }
  for (guint i = 0; grants && i < grants->len; i++)
    if (!read_option(compartments, "--grant", grants->pdata[i], read_grant, error))
      return false;
  for (guint i = 0; quotas && i < quotas->len; i++)
    if (!read_option(compartments, "--quota", quotas->pdata[i], read_quota, error))
      return false;
  return true;
}

void rights_append(Listing *listing, const Compartment *compartment, int number) {
  if (number)
    lines_add(listing->code, (Instruction){OP_WCOMPARTMENT, .mode = number}, (Origin){0});
  lines_add(listing->code, remark_of(REMARK_COMPARTMENT, NULL, 0, compartment->name), (Origin){0});
  for (guint i = 0; number && i < compartment->rights->len; i++) {
    Right right = g_array_index(compartment->rights, Right, i);
    lines_add(listing->code, (Instruction){OP_WGRANT, .mode = right.kind, .constant = right.value},
              (Origin){0});
  }
}

bool rights_check_devices(const Listing *listing, guint first, const Compartment *compartment,
                          GError **error) {
  g_autoptr(GString) lacking = g_string_new(NULL);
  for (guint i = first; i < listing->code->len; i++) {
    const Device *device = device_of_remark(&g_array_index(listing->code, Line, i).instruction);
    if (device && !g_hash_table_contains(compartment->devices, device->name))
      g_string_append_printf(lacking, "%s%s", lacking->len ? "," : "", device->name);
  }
  return !lacking->len ||
         fail(error, g_get_prgname(),
              "the compartment '%s' uses a device that it is not granted; if it should, link with "
              "--grant %s:%s",
              compartment->name, compartment->name, lacking->str);
}
