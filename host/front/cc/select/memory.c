#include "front/cc/select/memory.h"

#include "front/cc/graph/build.h"
#include "front/cc/ir/versions.h"
#include "front/cc/select/value.h"
#include <string.h>

typedef struct {
  Node *pointer; // or NULL for the frame
  int offset, alignment;
  const void *family;
  bool is_volatile;
} Address;

static Node *step(Selector *s, Node *pointer, Value index, int64_t scale) {
  bool shifts = opcode_of(index) == LLVMShl;
  Value factor =
      (shifts || opcode_of(index) == LLVMMul) && LLVMIsAInstruction(index) && cannot_overflow(index)
          ? LLVMIsAConstantInt(operand_of(index, 1))
          : NULL;
  int64_t more = !factor ? 0 : shifts ? 1LL << (constant_of(factor) & 31) : constant_of(factor);
  if (scale == 1 && more > 0 && more < NEAR)
    return step(s, pointer, operand_of(index, 0), more);
  return build_advance(s->graph, pointer, extended(s, index, true).word[0], (int32_t)scale);
}

Words select_address(Selector *s, Value gep) {
  Node *pointer = word_of(s, operand_of(gep, 0));
  Type type = NULL;
  for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
    Term term = gep_term(s->unit->layout, gep, i, &type);
    pointer = term.scale ? step(s, pointer, operand_of(gep, i), term.scale)
                         : build_offset(s->graph, pointer, (int32_t)term.offset);
  }
  return one_word(pointer);
}

// The type that C's aliasing rules give the access. Those just under `char` exclude one another.
static const void *family_of(const Selector *s, Value access) {
  LLVMContextRef context = LLVMGetModuleContext(s->unit->module);
  Value tag = LLVMGetMetadata(access, LLVMGetMDKindIDInContext(context, "tbaa", strlen("tbaa")));
  Value type = tag ? operand_of(tag, 1) : NULL;
  int depth = 0;
  for (Value above = type; above && LLVMGetNumOperands(above) == 3; above = operand_of(above, 1))
    depth++;
  return depth == 2 ? type : NULL;
}

static Address address_of(Selector *s, Value access, Value pointer) {
  int64_t offset = 0;
  int local = GPOINTER_TO_INT(
      g_hash_table_lookup(s->locals, strip_offsets(s->unit->layout, pointer, &offset)));
  return (Address){local ? NULL : word_of(s, pointer), local ? local + (int)offset : 0,
                   (int)MIN(LLVMGetAlignment(access), 4), family_of(s, access),
                   is_volatile_in_source(access)};
}

static Address moved(Address address, int bytes) {
  address.offset += bytes;
  while (bytes % address.alignment)
    address.alignment /= 2;
  return address;
}

static Address part_address(const Selector *s, Address address, Type type, int index) {
  LLVMTargetDataRef layout = s->unit->layout;
  return moved(address, (int)(LLVMGetTypeKind(type) == LLVMStructTypeKind
                                  ? LLVMOffsetOfElement(layout, type, index)
                                  : index * LLVMABISizeOfType(layout, part_type(type, 0))));
}

// Loads if `value` is NULL.
static Node *transfer(Selector *s, Address address, int bytes, bool is_signed, Node *value) {
  Node *node;
  if (address.pointer) {
    Node *in[] = {build_offset(s->graph, address.pointer, address.offset), value};
    node = node_add(s->graph, value ? N_STORE : N_LOAD, value ? 2 : 1, in);
  } else {
    node = node_add(s->graph, value ? N_PUT : N_GET, value ? 1 : 0, &value);
    node->value = address.offset;
  }
  node->family = address.family;
  node->is_volatile = address.is_volatile && address.pointer;
  node->type = bytes == 4 ? TYPE_SINT32 : (bytes == 2 ? TYPE_SINT16 : TYPE_SINT8) + !is_signed;
  return known_extended(node, 8 * bytes, is_signed);
}

// Bounds are exact and accesses aligned, so an odd size or address takes several.
static int piece_size(Address address, int at, int size) {
  int bytes = moved(address, at).alignment;
  while (bytes > size - at)
    bytes /= 2;
  return bytes;
}

static void load(Selector *s, Address address, Type type, bool is_signed, Words *words) {
  for (int i = 0; i < parts_in(type); i++)
    load(s, part_address(s, address, type, i), part_type(type, i), false, words);
  int size = parts_in(type) < 0 ? (int)LLVMStoreSizeOfType(s->unit->layout, type) : 0;
  for (int at = 0, bytes; at < size; at += bytes) {
    bytes = piece_size(address, at, size);
    Node *piece = transfer(s, moved(address, at), bytes, is_signed && bytes == size, NULL);
    if (at % 4)
      piece = build(s->graph, N_OR, words->word[--words->count],
                    build_with(s->graph, N_SHL, piece, at % 4 * 8));
    words->word[words->count++] = piece;
  }
}

Words select_load(Selector *s, Value in) {
  Words words = {0};
  load(s, address_of(s, in, operand_of(in, 0)), LLVMTypeOf(in),
       LLVMStoreSizeOfType(s->unit->layout, LLVMTypeOf(in)) % 4 && prefers_signed(in), &words);
  return words;
}

static void store(Selector *s, Address address, Type type, Node *const *words) {
  for (int i = 0; i < parts_in(type); words += words_in(s, part_type(type, i++)))
    store(s, part_address(s, address, type, i), part_type(type, i), words);
  int size = parts_in(type) < 0 ? (int)LLVMStoreSizeOfType(s->unit->layout, type) : 0;
  for (int at = 0, bytes; at < size; at += bytes) {
    bytes = piece_size(address, at, size);
    transfer(s, moved(address, at), bytes, false,
             build_with(s->graph, N_SHR, words[at / 4], at % 4 * 8));
  }
}

void select_store(Selector *s, Value in) {
  Value value = operand_of(in, 0);
  Words words = bits_in(s, LLVMTypeOf(value)) % 8 ? extended(s, value, false) : words_of(s, value);
  store(s, address_of(s, in, operand_of(in, 1)), LLVMTypeOf(value), words.word);
}
