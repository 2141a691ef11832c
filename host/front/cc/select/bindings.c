#include "front/cc/select/bindings.h"

#include "front/cc/describe/variables.h"
#include "front/cc/emit/places.h"
#include "front/cc/passes/variables.h"
#include "front/cc/select/origin.h"
#include "front/cc/select/unit.h"
#include "front/cc/select/value.h"

// That hold at a time. Each instruction pays for all of them, so older ones are forgotten.
enum { MOST_CLAIMS = 128 };

typedef struct {
  int variable;
  int offset, size;
  int indirections; // between the value and the bytes
  bool is_declared; // it gives the variable's memory, whatever is assigned
  Value value;      // NULL if that is lost
  int stamp;        // of the last comparison of two paths at which it held
} Claim;

struct Bindings {
  GHashTable *claims;  // by note. Equal ones are the same.
  GHashTable *all;     // owns them
  GHashTable *entries; // the claims that hold at the start of a block, the oldest first
  GPtrArray *now;
  GArray *stale; // Binding
  int stamps;
  bool is_in_prologue;
};

static CVariable *variable_at(const Selector *s, int index) {
  return C_AT(s->unit->listing->program->c_info, variables, CVariable, index);
}

static int size_of_variable(const Selector *s, int index) {
  return C_AT(s->unit->listing->program->c_info, types, CType, variable_at(s, index)->type)->size;
}

static guint hash_claim(const void *key) {
  const Claim *claim = key;
  return g_direct_hash(claim->value) + claim->variable * 31 + claim->offset;
}

static gboolean are_equal(const void *first, const void *second) {
  const Claim *a = first, *b = second;
  return a->variable == b->variable && a->value == b->value && a->offset == b->offset &&
         a->size == b->size && a->indirections == b->indirections &&
         a->is_declared == b->is_declared;
}

static Claim *intern(Bindings *b, Claim claim) {
  Claim *kept = g_hash_table_lookup(b->all, &claim);
  if (!kept)
    g_hash_table_add(b->all, kept = g_memdup2(&claim, sizeof claim));
  return kept;
}

static Claim claim_of(const Selector *s, Value note) {
  Expression part = expression_of(operand_of(note, NOTE_EXPRESSION));
  int variable = describe_noted_variable(s->unit->describer, note);
  Value value = part.is_understood ? noted_value(note) : NULL;
  if (value && LLVMIsASExtInst(value) && ignores_sign(value))
    value = NULL; // its register does not hold what C says
  return (Claim){variable,
                 part.offset,
                 part.size ? part.size : size_of_variable(s, variable),
                 part.is_indirect + is_declaration(note),
                 is_declaration(note),
                 .value = value};
}

static bool follows_its_store(Value note) {
  Value store = note;
  while (store && is_note(store))
    store = LLVMGetPreviousInstruction(store);
  return store && (LLVMIsAStoreInst(store) || LLVMIsACallInst(store)) &&
         LLVMInstructionGetDebugLoc(store) == LLVMInstructionGetDebugLoc(note);
}

static void find_claims(Selector *s) {
  Bindings *b = s->bindings;
  const CInfo *info = s->unit->listing->program->c_info;
  g_autoptr(GHashTable) moved = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  EACH_INSTRUCTION (in, s->function) {
    if (!LLVMIsADbgVariableIntrinsic(in))
      continue;
    describe_scope(s->unit->describer, in);
    g_autofree char *name = variable_name(operand_of(in, NOTE_VARIABLE));
    if (g_str_equal(name, NOTE_OF_BODY))
      b->is_in_prologue = true;
    else if (*name != *NOTE_OF_STORE)
      g_hash_table_insert(b->claims, in, intern(b, claim_of(s, in)));
    else if (!follows_its_store(in))
      g_hash_table_add(moved, g_strdup(name + 1));
  }
  for (int i = 0; g_hash_table_size(moved) && i < (int)info->variables->len; i++)
    if (g_hash_table_contains(moved, c_name(info, variable_at(s, i)->name)))
      g_array_append_vals(b->stale, &(Binding){i, .place = {.kind = PLACE_STALE}}, 1);
}

static bool is_in_scope(const Selector *s, const Claim *claim, int scope) {
  int own = variable_at(s, claim->variable)->scope;
  while (scope > own)
    scope = C_AT(s->unit->listing->program->c_info, scopes, CScope, scope)->parent;
  return scope == own;
}

// At -O0 a variable's memory is its place from the start, even if a jump passes its declaration.
static bool holds_for_good(const Selector *s, const Claim *claim) {
  if (!claim->is_declared || !claim->value || !has_attribute(s->function, "optnone"))
    return false;
  Value object = strip_offsets(s->unit->layout, claim->value, &(int64_t){0});
  return LLVMIsAAllocaInst(object) || LLVMIsAConstant(object);
}

static bool are_rivals(const Claim *a, const Claim *b) {
  return a->variable == b->variable && a->is_declared == b->is_declared &&
         a->offset <= b->offset + b->size - 1 && b->offset <= a->offset + a->size - 1;
}

// The oldest that is out of the scope, or else the oldest of all.
static void forget_one(Selector *s, int scope) {
  GPtrArray *now = s->bindings->now;
  guint index = 0;
  while (index < now->len && is_in_scope(s, now->pdata[index], scope))
    index++;
  g_ptr_array_remove_index(now, index < now->len ? index : 0);
}

static void obey(Selector *s, Value note) {
  GPtrArray *now = s->bindings->now;
  Claim *claim = g_hash_table_lookup(s->bindings->claims, note);
  if (!claim || holds_for_good(s, claim))
    return;
  for (guint i = now->len; i--;)
    if (are_rivals(now->pdata[i], claim))
      g_ptr_array_remove_index(now, i);
  if (claim->value && now->len == MOST_CLAIMS)
    forget_one(s, describe_scope(s->unit->describer, note));
  if (claim->value)
    g_ptr_array_add(now, claim);
}

static void enter(Bindings *b, LLVMBasicBlockRef block) {
  g_ptr_array_set_size(b->now, 0);
  g_ptr_array_extend(b->now, g_hash_table_lookup(b->entries, block), NULL, NULL);
}

// Returns whether the block has changed.
static bool pass_to(Bindings *b, LLVMBasicBlockRef block) {
  GPtrArray *entry = g_hash_table_lookup(b->entries, block);
  if (!entry)
    return g_hash_table_insert(b->entries, block, g_ptr_array_copy(b->now, NULL, NULL));
  int stamp = ++b->stamps;
  EACH (Claim, claim, b->now)
    claim->stamp = stamp;
  guint before = entry->len;
  for (guint i = before; i--;)
    if (((Claim *)entry->pdata[i])->stamp != stamp)
      g_ptr_array_remove_index(entry, i);
  return entry->len != before;
}

void bindings_start(Selector *s, const GPtrArray *postorder) {
  if (!s->unit->describer || !LLVMGetSubprogram(s->function))
    return;
  Bindings *b = s->bindings = g_new(Bindings, 1);
  *b = (Bindings){g_hash_table_new(NULL, NULL),
                  g_hash_table_new_full(hash_claim, are_equal, g_free, NULL),
                  g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                  g_ptr_array_new(), .stale = g_array_new(false, false, sizeof(Binding))};
  s->graph->origin.c_scope = PROLOGUE_SCOPE;
  find_claims(s);
  for (bool has_changed = pass_to(b, LLVMGetEntryBasicBlock(s->function)); has_changed;) {
    has_changed = false;
    for (guint i = postorder->len; i--;) {
      enter(b, postorder->pdata[i]);
      Value last = LLVMGetBasicBlockTerminator(postorder->pdata[i]);
      for (Value in = LLVMGetFirstInstruction(postorder->pdata[i]); in != last;
           in = LLVMGetNextInstruction(in))
        obey(s, in);
      for (unsigned next = 0; next < LLVMGetNumSuccessors(last); next++)
        has_changed |= pass_to(b, LLVMGetSuccessor(last, next));
    }
  }
}

void bindings_end(Selector *s) {
  Bindings *b = g_steal_pointer(&s->bindings);
  if (!b)
    return;
  g_hash_table_unref(b->claims);
  g_hash_table_unref(b->all);
  g_hash_table_unref(b->entries);
  g_array_unref(b->stale);
  g_ptr_array_unref(b->now);
  g_free(b);
}

// One word of a claim's value. It builds no node, since that would change the code.
static bool bind_word(Selector *s, const Claim *claim, int word, Binding *binding) {
  int64_t offset = 0;
  Value value = claim->value, object = strip_offsets(s->unit->layout, value, &offset);
  int local = GPOINTER_TO_INT(g_hash_table_lookup(s->locals, object));
  CPlace *place = &binding->place;
  place->is_indirect = claim->indirections - (local != 0);
  if (local) {
    place->kind = PLACE_FRAME;
    place->where = local + (int)offset;
  } else if (LLVMIsAGlobalVariable(object) && !LLVMIsDeclaration(object)) {
    place->kind = PLACE_OBJECT;
    place->where = symbol_of(s->unit, object)->callee.label;
    place->addend = symbol_of(s->unit, object)->offset + (int)offset;
  } else if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value) || LLVMIsNull(value)) {
    place->kind = PLACE_CONSTANT;
    place->where = LLVMIsNull(value) ? 0 : (int32_t)constant_word(s->unit->layout, value, word);
  } else {
    Node **words = g_hash_table_lookup(s->values, value);
    if (!words)
      return false;
    binding->node = words[word];
  }
  return place->is_indirect == 0 || place->is_indirect == 1;
}

static void bind(Selector *s, const Claim *claim, GArray *bindings) {
  Type type = LLVMTypeOf(claim->value);
  if (!claim->indirections &&
      (parts_in(type) >= 0 || words_in(s, type) > MOST_WORDS || bits_in(s, type) / 8 < claim->size))
    return;
  for (int at = 0; !at || (!claim->indirections && at < claim->size); at += 4) {
    Binding binding = {
        claim->variable,
        .place = {.offset = claim->offset + at,
                  .size = claim->indirections ? claim->size : MIN(claim->size - at, 4)}};
    if (bind_word(s, claim, at / 4, &binding))
      g_array_append_val(bindings, binding);
  }
}

static void add_point(Selector *s) {
  Bindings *b = s->bindings;
  g_autoptr(GArray) bindings = g_array_copy(b->stale);
  EACH (Claim, claim, b->now)
    if (is_in_scope(s, claim, s->graph->origin.c_scope))
      bind(s, claim, bindings);
  graph_add_point(s->graph, (const Binding *)bindings->data, (int)bindings->len);
}

static void place_for_good(Selector *s, const Claim *claim) {
  g_autoptr(GArray) bindings = g_array_new(false, false, sizeof(Binding));
  bind(s, claim, bindings);
  if (!bindings->len || g_array_index(bindings, Binding, 0).node)
    return;
  listing_place_always(s->unit->listing, claim->variable,
                       g_array_index(bindings, Binding, 0).place);
  if (!variables_is_shadow(claim->value))
    listing_place_always(s->unit->listing, claim->variable, (CPlace){.kind = PLACE_HOME});
}

void bindings_follow(Selector *s, Value in) {
  Bindings *b = s->bindings;
  if (!b)
    return;
  if (!LLVMGetPreviousInstruction(in))
    enter(b, LLVMGetInstructionParent(in));
  const Claim *claim = g_hash_table_lookup(b->claims, in);
  if (LLVMIsADbgVariableIntrinsic(in) && !claim)
    b->is_in_prologue = false;
  if (claim && holds_for_good(s, claim))
    place_for_good(s, claim);
  obey(s, in);
  Value giver = origin_giver(in);
  if (b->is_in_prologue || giver)
    s->graph->origin.c_scope =
        b->is_in_prologue ? PROLOGUE_SCOPE : describe_scope(s->unit->describer, giver);
  if (!is_note(in))
    add_point(s);
}

void bindings_place_globals(Unit *unit) {
  const GArray *parts = described_globals(unit->describer);
  const CInfo *info = unit->listing->program->c_info;
  for (guint i = 0; i < parts->len; i++) {
    GlobalPart each = g_array_index(parts, GlobalPart, i);
    const Symbol *symbol = symbol_of(unit, each.global);
    int whole =
        C_AT(info, types, CType, C_AT(info, variables, CVariable, each.variable)->type)->size;
    listing_place_always(unit->listing, each.variable,
                         (CPlace){.offset = each.part.offset,
                                  each.part.size ? each.part.size : whole,
                                  PLACE_OBJECT,
                                  symbol->callee.label,
                                  symbol->offset,
                                  .is_indirect = true});
  }
}
