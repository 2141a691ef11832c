#include "machines/bench/catalogue.h"

#include "machines/bench/kind.h"
#include "machines/bench/values.h"
#include <string.h>

typedef struct {
  const char *text;
  char **words;
  const PartKind *kind;
  Value values[MOST_SETTINGS];
  uint16_t pins;
} Description;

static void description_clear(Description *description) {
  g_strfreev(description->words);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Description, description_clear)

static const PartKind *kind_named(const char *name) {
  static const PartKind *const kinds[] = {&terminal_kind, &w25q_kind, &bme280_kind, &wire_kind,
                                          &pulses_kind};
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (!g_strcmp0(name, kinds[i]->name))
      return kinds[i];
  return NULL;
}

// Returns what the setting takes, if this is not such a value.
static char *parse_value(const Setting *setting, Value *value) {
  uint64_t whole = 0;
  char *end;
  bool is_number;
  switch (setting->type) {
  case SETTING_PIN:
    if (!parse_number(value->text, PIN_COUNT - 1, &whole))
      return g_strdup("a pin from 0 to 15");
    value->pin = 1 << whole;
    return NULL;
  case SETTING_TIME: return parse_time(value->text, &value->cycles) ? NULL : g_strdup(TIME_FORMS);
  case SETTING_WHOLE:
    is_number = parse_number(value->text, UINT64_MAX, &whole);
    value->number = (double)whole;
    break;
  case SETTING_REAL:
    value->number = g_ascii_strtod(value->text, &end);
    is_number = *value->text && !*end;
    break;
  default: return *value->text ? NULL : g_strdup("the name of a file");
  }
  return is_number && value->number >= setting->least && value->number <= setting->most
             ? NULL
             : g_strdup_printf("a number from %.0f to %.0f", setting->least, setting->most);
}

static bool take_word(Description *part, const char *word, GError **error) {
  const char *name = part->kind->name;
  g_autoptr(GString) names = g_string_new(NULL);
  for (const Setting *setting = part->kind->settings; setting->name; setting++) {
    size_t length = strlen(setting->name);
    Value *value = &part->values[setting - part->kind->settings];
    if (!strncmp(word, setting->name, length) && word[length] == '=') {
      if (value->text)
        return fail(error, part->text, "the part %s is given %s= twice", name, setting->name);
      value->text = word + length + 1;
      return true;
    }
    g_string_append_printf(names, " %s=", setting->name);
  }
  return fail(error, part->text, "the part %s has no setting '%s'; it has%s", name, word,
              names->str);
}

static bool complete(Description *part, const Setting *setting, GError **error) {
  const char *name = part->kind->name;
  Value *value = &part->values[setting - part->kind->settings];
  if (!value->text && !g_strcmp0(setting->otherwise, REQUIRED))
    return fail(error, part->text, "the part %s needs %s=", name, setting->name);
  value->text = value->text ? value->text : setting->otherwise;
  g_autofree char *wanted = value->text ? parse_value(setting, value) : NULL;
  if (wanted)
    return fail(error, part->text, "the part %s takes for %s= %s, not '%s'", name, setting->name,
                wanted, value->text);
  if (part->pins & value->pin)
    return fail(error, part->text, "the part %s is given pin %s twice", name, value->text);
  part->pins |= value->pin;
  return true;
}

// Only a comma that a name and = follow ends a value, so a file's name may have commas.
static bool describe(Description *part, const char *text, GError **error) {
  g_auto(GStrv) halves = g_strsplit(text, ":", 2);
  *part = (Description){text, .kind = kind_named(halves[0])};
  if (!part->kind)
    return fail(error, text, "--part takes " PART_KINDS ", not '%s'", text);
  part->words = g_regex_split_simple(",(?=\\w+=)", halves[1] ? halves[1] : "", G_REGEX_RAW, 0);
  for (char **word = part->words; *word; word++)
    if (!take_word(part, *word, error))
      return false;
  for (const Setting *setting = part->kind->settings; setting->name; setting++)
    if (!complete(part, setting, error))
      return false;
  return true;
}

bool catalogue_check(const char *text, GPtrArray *inputs, GPtrArray *outputs, GError **error) {
  g_auto(Description) part = {0};
  if (!describe(&part, text, error))
    return false;
  for (int i = 0; inputs && i < MOST_SETTINGS; i++) {
    SettingType type = part.kind->settings[i].type;
    const char *path = part.values[i].text;
    if (type >= SETTING_INPUT && path && !g_str_equal(path, "-"))
      g_ptr_array_add(type == SETTING_INPUT ? inputs : outputs, g_strdup(path));
  }
  return true;
}

bool catalogue_attach(const char *text, Panel *panel, GError **error) {
  g_auto(Description) description = {0};
  Part *part = describe(&description, text, error)
                   ? description.kind->make(description.values, error)
                   : NULL;
  if (!part)
    return false;
  part->pins = description.pins;
  panel_attach(panel, part);
  return true;
}
