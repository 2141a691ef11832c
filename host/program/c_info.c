#include "program/c_info.h"

#include "program/instruction.h"

CInfo *c_info_new(void) {
  static const guint sizes[C_TABLES] = {1,
                                        sizeof(CType),
                                        sizeof(CMember),
                                        sizeof(CScope),
                                        sizeof(CSpan),
                                        sizeof(CVariable),
                                        sizeof(CPlace)};
  CInfo *info = g_new(CInfo, 1);
  for (int i = 0; i < C_TABLES; i++)
    info->tables[i] = g_array_new(false, true, sizes[i]);
  g_array_set_size(info->names, 1);
  g_array_set_size(info->types, 1);
  g_array_set_size(info->scopes, PROLOGUE_SCOPE + 1);
  g_array_set_size(info->variables, ALL_MEMORY + 1);
  return info;
}

void c_info_free(CInfo *info) {
  for (int i = 0; i < C_TABLES; i++)
    g_array_unref(info->tables[i]);
  g_free(info);
}

int c_info_scope_at(const CInfo *info, int instruction) {
  guint low = 0;
  for (guint high = info->spans->len; low < high;)
    if (C_AT(info, spans, CSpan, (low + high) / 2)->first <= instruction)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  return low ? C_AT(info, spans, CSpan, low - 1)->scope : 0;
}

static bool has(const GArray *table, int32_t index) {
  return (guint)index < table->len;
}

static bool has_run(const GArray *table, int32_t first, int32_t count) {
  return (uint64_t)(guint)first + (guint)count <= table->len;
}

// They are printed as they are, so they may hold nothing that would drive a terminal.
static bool are_sound_names(const GArray *names) {
  for (guint i = 0; i < names->len; i++)
    if (names->data[i] && g_ascii_iscntrl(names->data[i]))
      return false;
  return names->len && !names->data[0] && !names->data[names->len - 1];
}

static bool is_sound_type(const CInfo *info, const CType *type) {
  return (guint)type->kind < C_KINDS && has(info->names, type->name) && type->size >= 0 &&
         has(info->types, type->target) && type->length >= UNKNOWN_LENGTH &&
         has_run(info->members, type->first_member, type->members);
}

static bool is_sound_member(const CInfo *info, const CMember *member) {
  return has(info->names, member->name) && has(info->types, member->type) &&
         (guint)member->bits <= 64;
}

static bool is_sound_variable(const CInfo *info, const CVariable *variable) {
  return has(info->names, variable->name) && has(info->names, variable->file) &&
         has(info->types, variable->type) && has(info->scopes, variable->scope) &&
         has_run(info->places, variable->first_place, variable->places);
}

static bool is_sound_place(const CPlace *place) {
  return (guint)place->kind < PLACE_KINDS && place->offset >= 0 && place->size >= 0 &&
         (place->kind != PLACE_REGISTER || (guint)place->where < REGISTER_COUNT) &&
         (place->kind != PLACE_OBJECT || place->where >= 0);
}

bool c_info_is_sound(const CInfo *info) {
  bool is_sound =
      are_sound_names(info->names) && info->types->len && info->scopes->len && info->variables->len;
  for (guint i = 0; i < info->types->len; i++)
    is_sound &= is_sound_type(info, C_AT(info, types, CType, i));
  for (guint i = 0; i < info->members->len; i++)
    is_sound &= is_sound_member(info, C_AT(info, members, CMember, i));
  for (guint i = 0; i < info->scopes->len; i++)
    is_sound &= (guint)C_AT(info, scopes, CScope, i)->parent < MAX(i, 1);
  for (guint i = 0; i < info->spans->len; i++)
    is_sound &= has(info->scopes, C_AT(info, spans, CSpan, i)->scope);
  for (guint i = 0; i < info->variables->len; i++)
    is_sound &= is_sound_variable(info, C_AT(info, variables, CVariable, i));
  for (guint i = 0; i < info->places->len; i++)
    is_sound &= is_sound_place(C_AT(info, places, CPlace, i));
  return is_sound;
}
