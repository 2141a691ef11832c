#include "front/cc/select/data.h"

#include "front/cc/emit/listing.h"
#include "front/cc/select/entries.h"
#include "front/cc/select/unit.h"
#include "program/device.h"
#include "program/opcode.h"

enum { SHARED_BYTES = 1024, LARGEST_SHARER = 64 };

typedef struct {
  int label; // plus 1, or 0 for a number
  uint32_t value;
} Word;

typedef struct {
  Unit *unit;
  Value global;
  Word *words;
} Filling;

static void put_bytes(const Filling *f, uint64_t offset, uint64_t value, uint64_t count) {
  for (; count--; offset++, value >>= 8)
    f->words[offset / 4].value |= (uint32_t)(value & 0xFF) << offset % 4 * 8;
}

static bool evaluate(Unit *unit, Value value, Word *word) {
  int64_t offset = 0;
  Word right = {0};
  value = strip_offsets(unit->layout, value, &offset);
  word->value += offset;
  LLVMOpcode opcode = opcode_of(value);
  if (LLVMIsAGlobalAlias(value) || opcode == LLVMPtrToInt || opcode == LLVMIntToPtr)
    return evaluate(unit, operand_of(value, 0), word);
  if (LLVMIsAGlobalValue(value)) {
    word->label = pointed_label(unit, value) + 1;
    word->value += symbol_of(unit, value)->offset;
    return !LLVMIsAFunction(value) || !word->value;
  }
  if (opcode == LLVMAdd || opcode == LLVMSub) {
    if (!evaluate(unit, operand_of(value, 0), word) ||
        !evaluate(unit, operand_of(value, 1), &right))
      return false;
    word->value += opcode == LLVMAdd ? right.value : -right.value;
    word->label -= opcode == LLVMSub && word->label == right.label ? right.label : 0;
    return !right.label || (opcode == LLVMSub && !word->label);
  }
  if (LLVMIsAConstantInt(value))
    word->value += LLVMConstIntGetZExtValue(value);
  return LLVMIsAConstantInt(value) || LLVMIsNull(value);
}

static void fill(const Filling *f, Value value, uint64_t offset) {
  LLVMTargetDataRef layout = f->unit->layout;
  Type type = LLVMTypeOf(value);
  uint64_t size = LLVMStoreSizeOfType(layout, type);
  if (LLVMIsNull(value) || LLVMIsUndef(value))
    return;
  if (kind_of(value) == LLVMStructTypeKind) {
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      fill(f, LLVMGetAggregateElement(value, i), offset + LLVMOffsetOfElement(layout, type, i));
  } else if (kind_of(value) == LLVMArrayTypeKind) {
    for (unsigned i = 0; i < LLVMGetArrayLength(type); i++)
      fill(f, LLVMGetAggregateElement(value, i),
           offset + i * LLVMABISizeOfType(layout, LLVMGetElementType(type)));
  } else if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)) {
    for (uint64_t at = 0; at < size; at += 4)
      put_bytes(f, offset + at, constant_word(layout, value, (int)at / 4), MIN(size - at, 4));
  } else {
    Word word = {0};
    if (!evaluate(f->unit, value, &word) || size != 4 || offset % 4)
      fail_near(f->unit->error, f->global,
                "cannot initialise '%s': an address must fill an aligned word", name_of(f->global));
    else
      f->words[offset / 4] = word;
  }
}

static void add_object(Listing *listing, int label, const Word *words, int size, int mode,
                       Value global) {
  int alignment = global ? g_bit_nth_msf(LLVMGetAlignment(global) | 1, -1) : 0;
  lines_add(listing->data, (Instruction){OP_LB, .label = label, .opt = 1}, (Origin){0});
  lines_add(listing->data,
            (Instruction){OP_WOBJECT, .mode = mode, .constant = size, .opt = alignment},
            (Origin){0});
  for (int i = 0; words && 4 * i < size; i++)
    if (words[i].label || words[i].value)
      lines_add(listing->data,
                (Instruction){words[i].label ? OP_WLINK : OP_WINIT, .mode = 4 * i,
                              .constant = (int32_t)words[i].value,
                              .label = MAX(words[i].label - 1, 0)},
                (Origin){0});
}

int select_table(Unit *unit, const int *labels, int count) {
  g_autofree Word *words = g_new0(Word, count);
  for (int i = 0; i < count; i++)
    words[i].label = labels[i] + 1;
  int label = listing_label(unit->listing, NULL);
  add_object(unit->listing, label, words, 4 * count, OBJECT_READ_ONLY, NULL);
  return label;
}

static void add_device(Unit *unit, Value global) {
  const Device *device = device_named(device_name_of(global));
  Type type = LLVMGlobalGetValueType(global);
  uint64_t size = LLVMTypeIsSized(type) ? LLVMABISizeOfType(unit->layout, type) : 0;
  if (!device) {
    fail_near(unit->error, global, "there is no device '%s'; there are " DEVICE_NAMES,
              device_name_of(global));
    return;
  }
  if (!size || size % 4 || size / 4 > (uint64_t)device->words || !LLVMIsDeclaration(global)) {
    fail_near(unit->error, global, "the device %s must be extern, and from 1 to %d whole words",
              device->name, device->words);
    return;
  }
  int label = symbol_of(unit, global)->callee.label;
  lines_add(unit->listing->data, (Instruction){OP_LB, .label = label, .opt = 1}, (Origin){0});
  lines_add(unit->listing->data, device_remark(device), (Origin){0});
  lines_add(unit->listing->data, (Instruction){OP_WOBJECT, .constant = (int)size}, (Origin){0});
}

static bool is_wanted(Value global) {
  return !LLVMIsDeclaration(global) && !device_name_of(global) &&
         !g_str_has_prefix(name_of(global), "llvm.");
}

static int mode_of(Value global) {
  return LLVMIsGlobalConstant(global) ? OBJECT_READ_ONLY
         : LLVMIsThreadLocal(global)  ? OBJECT_OWN
                                      : OBJECT_WRITABLE;
}

// The object that small variables of one mode share.
typedef struct {
  int label, size;
  Word words[SHARED_BYTES / 4];
} Shared;

static void choose_sharers(Unit *unit, Shared *shared, int mode, const char *name) {
  shared->label = listing_label(unit->listing, name);
  EACH_GLOBAL (global, unit->module) {
    int64_t bytes = object_size(unit->layout, global);
    if (!is_wanted(global) || mode_of(global) != mode || !bytes ||
        LLVMGetLinkage(global) == LLVMExternalLinkage || bytes > LARGEST_SHARER ||
        shared->size + bytes > SHARED_BYTES || !is_used_plainly(unit->layout, global, bytes))
      continue;
    symbol_of(unit, global)->callee.label = shared->label;
    symbol_of(unit, global)->offset = shared->size;
    shared->size += ((int)bytes + 3) & ~3;
  }
}

void select_data(Unit *unit) {
  Shared common = {0}, own = {0};
  choose_sharers(unit, &common, OBJECT_WRITABLE, "variables");
  choose_sharers(unit, &own, OBJECT_OWN, "own_variables");
  EACH_GLOBAL (global, unit->module) {
    if (device_name_of(global))
      add_device(unit, global);
    if (!is_wanted(global))
      continue;
    const Symbol *symbol = symbol_of(unit, global);
    Shared *shared = mode_of(global) == OBJECT_OWN ? &own : &common;
    int64_t size = object_size(unit->layout, global);
    if (size > LARGEST_OBJECT) {
      if (*unit->error)
        continue;
      fail_near(unit->error, global,
                "the program is too large: '%s' takes %" G_GINT64_FORMAT
                " bytes, and an object can have %d",
                name_of(global), size, LARGEST_OBJECT);
      (*unit->error)->code = ERROR_TOO_LARGE;
    } else if (symbol->callee.label == shared->label) {
      fill(&(Filling){unit, global, shared->words}, LLVMGetInitializer(global), symbol->offset);
    } else {
      bool is_zero = LLVMIsNull(LLVMGetInitializer(global));
      g_autofree Word *words = is_zero ? NULL : g_new0(Word, size / 4 + 1);
      fill(&(Filling){unit, global, words}, LLVMGetInitializer(global), 0);
      add_object(unit->listing, symbol->callee.label, words, (int)size, mode_of(global), global);
    }
  }
  add_object(unit->listing, common.label, common.words, common.size, OBJECT_WRITABLE, NULL);
  if (own.size)
    add_object(unit->listing, own.label, own.words, own.size, OBJECT_OWN, NULL);
}
