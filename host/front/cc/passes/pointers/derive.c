// A pointer's bits name its object, so of several sources the right one is that whose object is
// nearest to the result. A step from any other reaches nothing, and so nothing can be forged.
#include "front/cc/passes/pointers/derive.h"

#include "front/cc/ir/services.h"

enum { MOST_SOURCES = 6, SHORT_STEP = 1024 };

typedef struct {
  Value value;
  int word;
} Source;

typedef struct {
  const Deriver *deriver;
  GHashTable *seen;
  bool looks_through_choices;
  Source likely[MOST_SOURCES], others[MOST_SOURCES];
  int likely_count, other_count;
} Search;

Deriver deriver_of(Editor *editor, const Carriers *carriers) {
  return (Deriver){editor, carriers, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL),
                   g_ptr_array_new()};
}

void deriver_clear(Deriver *d) {
  g_hash_table_unref(d->origins);
  g_hash_table_unref(d->pointers);
  g_ptr_array_unref(d->sources);
}

static bool is_pointer(Value value) {
  return kind_of(value) == LLVMPointerTypeKind;
}

static bool is_word(const Editor *editor, Value value) {
  return is_pointer(value) || LLVMTypeOf(value) == editor->word;
}

// Its alternatives are its operands from first_alternative() on.
static bool is_choice(const Editor *editor, Value value) {
  return (LLVMIsAPHINode(value) || LLVMIsASelectInst(value)) && is_word(editor, value);
}

static int first_alternative(Value choice) {
  return LLVMIsASelectInst(choice) != NULL;
}

bool takes_long_step(const Editor *editor, Value gep) {
  int64_t offset = 0;
  return opcode_of(gep) == LLVMGetElementPtr && !LLVMIsInBounds(gep) &&
         (!add_constant_offset(editor->layout, gep, &offset) || ABS(offset) >= SHORT_STEP);
}

static bool is_loose_unless_seen(const Editor *editor, Value pointer, GHashTable *seen) {
  if (!g_hash_table_add(seen, pointer))
    return false;
  if (opcode_of(pointer) == LLVMGetElementPtr)
    return takes_long_step(editor, pointer) ||
           (!LLVMIsInBounds(pointer) && is_loose_unless_seen(editor, operand_of(pointer, 0), seen));
  for (int i = first_alternative(pointer);
       is_choice(editor, pointer) && i < LLVMGetNumOperands(pointer); i++)
    if (is_loose_unless_seen(editor, operand_of(pointer, i), seen))
      return true;
  return false;
}

bool is_loose(const Editor *editor, Value pointer) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  return is_loose_unless_seen(editor, pointer, seen);
}

static int words_of(Value number) {
  return kind_of(number) == LLVMIntegerTypeKind ? (int)LLVMGetIntTypeWidth(LLVMTypeOf(number)) / 32
                                                : 1;
}

static bool is_computed(Value value) {
  LLVMOpcode opcode = opcode_of(value);
  return (opcode >= LLVMAdd && opcode <= LLVMXor) ||
         (opcode >= LLVMTrunc && opcode <= LLVMPtrToInt) || opcode == LLVMFreeze ||
         g_str_has_prefix(called_name(value), "llvm.") ||
         (opcode == LLVMExtractValue && is_computed(operand_of(value, 0)));
}

static void visit(Search *search, Value value, int word);

static void add_source(Search *search, Source source, bool is_likely) {
  int *count = is_likely ? &search->likely_count : &search->other_count;
  if (*count < MOST_SOURCES)
    (is_likely ? search->likely : search->others)[(*count)++] = source;
}

// It counts as the best of the sources that lead to it.
static void visit_choice(Search *search, Value choice) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Search inner = {search->deriver, seen, .looks_through_choices = true};
  visit(&inner, choice, 0);
  if (inner.likely_count || inner.other_count)
    add_source(search, (Source){choice, 0}, inner.likely_count);
}

// Both sides of a difference count, since adding one to a pointer moves it to another object.
static void visit_operands(Search *search, Value value, int word) {
  const Editor *editor = search->deriver->editor;
  LLVMOpcode opcode = opcode_of(value);
  Value last = operand_of(value, LLVMGetNumOperands(value) - 1);
  if (LLVMIsAConstantInt(last) && opcode >= LLVMShl && opcode <= LLVMAShr) {
    int words = (int)(constant_word(editor->layout, last, 0) / 32);
    word += opcode == LLVMShl ? -words : words;
  }
  if (LLVMIsAConstantInt(last) && opcode == LLVMAnd &&
      !(constant_word(editor->layout, last, word) >> OSE_ADDRESS_BITS))
    return;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (opcode == LLVMSub || opcode == LLVMPtrToInt || opcode == LLVMAnd ||
        carries_operand(value, i))
      visit(search, operand_of(value, i), word);
}

static void visit(Search *search, Value value, int word) {
  const Deriver *d = search->deriver;
  if (word < 0 || word >= words_of(value) || !g_hash_table_add(search->seen, (char *)value + word))
    return;
  if (is_pointer(value) && !is_loose(d->editor, value)) {
    if (!LLVMIsNull(value))
      add_source(search, (Source){value, 0}, true);
  } else if (is_choice(d->editor, value) && !search->looks_through_choices) {
    visit_choice(search, value);
  } else if (is_choice(d->editor, value)) {
    for (int i = first_alternative(value); i < LLVMGetNumOperands(value); i++)
      visit(search, operand_of(value, i), 0);
  } else if (is_pointer(value)) {
    visit(search, operand_of(value, 0), 0);
  } else if (is_computed(value)) {
    visit_operands(search, value, word);
  } else if (!LLVMIsAConstant(value)) {
    add_source(search, (Source){value, word}, d->carriers && carriers_include(d->carriers, value));
  }
}

static Value bits_of(const Editor *editor, Value value) {
  return is_pointer(value) ? LLVMBuildPtrToInt(editor->builder, value, editor->word, "")
                           : LLVMBuildIntCast2(editor->builder, value, editor->word, false, "");
}

typedef Value Follower(Deriver *d, Value value, Value user, int guesses);

// A choice between pointers that goes the same way as `choice`. `made` must know it before its
// alternatives are followed, since they may lead back to it.
static Value mirror(Deriver *d, Value choice, GHashTable *made, Follower *follow, int guesses) {
  Editor *editor = d->editor;
  Value twin = g_hash_table_lookup(made, choice), none = LLVMConstNull(editor->pointer);
  if (twin)
    return twin;
  edit_before(editor, choice);
  if (LLVMIsAPHINode(choice)) {
    twin = LLVMBuildPhi(editor->builder, editor->pointer, "");
  } else {
    Value unknown = LLVMBuildFreeze(editor->builder, none, ""); // or the builder might fold it
    twin = LLVMBuildSelect(editor->builder, operand_of(choice, 0), unknown, unknown, "");
  }
  g_hash_table_insert(made, choice, twin);
  g_autoptr(GHashTable) by_block = g_hash_table_new(NULL, NULL); // a switch may come twice
  for (int i = first_alternative(choice); i < LLVMGetNumOperands(choice); i++) {
    LLVMBasicBlockRef from = LLVMIsAPHINode(choice) ? LLVMGetIncomingBlock(choice, i) : NULL;
    Value way = from ? g_hash_table_lookup(by_block, from) : NULL;
    if (!way)
      way = follow(d, operand_of(choice, i), from ? LLVMGetBasicBlockTerminator(from) : twin,
                   guesses);
    g_hash_table_insert(by_block, from, way);
    if (from)
      LLVMAddIncoming(twin, &way, &from, 1);
    else
      LLVMSetOperand(twin, i, way);
  }
  return twin;
}

static Value origin_or_null(Deriver *d, Value value, Value user, int guesses);

static Value origin_of_source(Deriver *d, Source source, int guesses) {
  Editor *editor = d->editor;
  Value value = source.value, origin = g_hash_table_lookup(d->origins, (char *)value + source.word);
  if (origin || (is_pointer(value) && !is_loose(editor, value)))
    return origin ? origin : value;
  if (is_choice(editor, value))
    return mirror(d, value, d->origins, origin_or_null, guesses);
  edit_after(editor, value);
  Value shift = LLVMConstInt(LLVMTypeOf(value), 32 * source.word, false);
  origin = LLVMBuildIntToPtr(
      editor->builder,
      bits_of(editor, source.word ? LLVMBuildLShr(editor->builder, value, shift, "") : value),
      editor->pointer, "");
  g_hash_table_insert(d->origins, (char *)value + source.word, origin);
  if (is_word(editor, value))
    g_ptr_array_add(d->sources, origin);
  return origin;
}

static Value apart(Editor *editor, Value pointer, Value address) {
  return edit_inert_call(editor, BUILT_IN "apart", editor->word, 2, (Value[]){pointer, address},
                         TOUCHES_NOTHING);
}

// An integer may look just like the pointer, so within one object the likelier wins.
static Value nearer(Editor *editor, Value likelier, Value rival, Value address) {
  LLVMBuilderRef builder = editor->builder;
  Value distance = LLVMBuildAnd(builder, apart(editor, likelier, address),
                                word_constant(editor, -1U << OSE_ADDRESS_BITS), "");
  Value wins = LLVMBuildICmp(builder, LLVMIntULE, distance, apart(editor, rival, address), "");
  return LLVMBuildSelect(builder, wins, likelier, rival, "");
}

// Leaves the editor before `user`.
static Value origin_of(Deriver *d, Value value, Value user, int guesses) {
  Editor *editor = d->editor;
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Search search = {.deriver = d, .seen = seen};
  visit(&search, value, 0);
  bool is_sure = search.likely_count &&
                 (d->carriers ? carriers_include(d->carriers, value) : is_pointer(value));
  int count = search.likely_count;
  for (int i = 0; !is_sure && i < MIN(search.other_count, guesses) && count < MOST_SOURCES; i++)
    search.likely[count++] = search.others[i];
  Value origin = NULL;
  while (count--) {
    Value other = origin_of_source(d, search.likely[count], guesses);
    edit_before(editor, user);
    origin = origin ? nearer(editor, other, origin, bits_of(editor, value)) : other;
  }
  edit_before(editor, user);
  return origin;
}

static Value origin_or_null(Deriver *d, Value value, Value user, int guesses) {
  Value origin = origin_of(d, value, user, guesses);
  return origin ? origin : LLVMConstNull(d->editor->pointer);
}

static Value pointer_or_cast(Deriver *d, Value value, Value user, int guesses) {
  Value pointer = derive_pointer(d, value, user, guesses);
  return pointer ? pointer : LLVMBuildIntToPtr(d->editor->builder, value, d->editor->pointer, "");
}

static bool has_source(const Deriver *d, Value value) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Search search = {.deriver = d, .seen = seen};
  visit(&search, value, 0);
  return search.likely_count || search.other_count;
}

// Whether the low word is another value's, unchanged.
static bool only_moves(Value value) {
  LLVMOpcode opcode = opcode_of(value);
  return opcode == LLVMPtrToInt ||
         (((opcode >= LLVMTrunc && opcode <= LLVMSExt) || opcode == LLVMFreeze) &&
          can_carry(value) && can_carry(operand_of(value, 0)));
}

// A pointer to code cannot step, not even by 0. So what is only moved or chosen takes no step.
Value derive_pointer(Deriver *d, Value value, Value user, int guesses) {
  Editor *editor = d->editor;
  Value pointer = NULL;
  if (only_moves(value))
    return is_pointer(operand_of(value, 0)) && !is_loose(editor, operand_of(value, 0))
               ? (edit_before(editor, user), operand_of(value, 0))
               : derive_pointer(d, operand_of(value, 0), user, guesses);
  if (!is_pointer(value) && is_choice(editor, value) && has_source(d, value))
    pointer = mirror(d, value, d->pointers, pointer_or_cast, guesses);
  Value origin = pointer ? NULL : origin_of(d, value, user, guesses);
  edit_before(editor, user);
  if (!origin || (!is_pointer(value) && !is_computed(value)))
    return pointer ? pointer : origin;
  return edit_offset(
      editor, origin,
      LLVMBuildSub(editor->builder, bits_of(editor, value), bits_of(editor, origin), ""));
}
