#include "back/native/assembler.h"

#include "back/native/source.h"
#include "target/runtime/layout.h"

typedef struct {
  NativeSource source;
  NativeCode code;
  int origin;
  RowSet rows[2]; // PROGRAM_ROWS and SUPPORT_ROWS
  bool has_tags;
  int *addresses;                // of the statements
  int lent[SUPPORT_TEMPORARIES]; // the register that stands for each
} Assembler;

static bool is_temporary(const Statement *s, const Slot *slot, int row) {
  return !s->is_privileged && slot->kind == SLOT_ROW && row < SUPPORT_TEMPORARIES;
}

static void lend_register(Assembler *as, int temporary, Lendable *lendable) {
  bool is_spare = lendable->spare;
  uint64_t *from = is_spare ? &lendable->spare : &lendable->used;
  g_assert(*from);
  as->lent[temporary] = __builtin_ctzll(*from);
  *(is_spare ? &as->code.borrowed : &as->code.saved) |= *from & -*from;
  *from &= *from - 1;
}

static void lend_registers(Assembler *as, Lendable lendable) {
  bool is_lent[SUPPORT_TEMPORARIES] = {0};
  for (int i = 0; i < (int)as->source.statements->len; i++) {
    Statement *s = statement_at(&as->source, i);
    for (const Slot *const *slot = native_forms[s->word.op].slots; *slot; slot++) {
      int32_t *row = native_member(&s->word, *slot);
      if (s->kind != DOES_WORD || !is_temporary(s, *slot, *row))
        continue;
      if (!is_lent[*row])
        lend_register(as, *row, &lendable);
      is_lent[*row] = true;
      *row = as->lent[*row];
    }
  }
}

static void find_rows(Assembler *as, Lendable program) {
  RowSet *support = &as->code.support_rows;
  for (int i = 0; i < (int)as->source.statements->len; i++) {
    const Statement *s = statement_at(&as->source, i);
    if (s->kind == DOES_WORD && !s->is_privileged)
      rows_add_word(support, s->word, false);
  }
  support->banks[OSE_BANK_EXTRA] |= as->code.saved | (uint64_t)!!as->code.saved
                                                         << BORROWING_REGISTER;
  as->has_tags = program.has_tags;
  as->rows[PROGRAM_ROWS] = program.named;
  as->rows[SUPPORT_ROWS] = rows_without(*support, program.named);
  as->code.row_bytes =
      rows_bytes(program.named, as->has_tags) + rows_bytes(as->rows[SUPPORT_ROWS], as->has_tags);
}

static int here(const Assembler *as) {
  return as->origin + (int)as->code.words->len;
}

static void emit(Assembler *as, Native word) {
  uint32_t bits = native_encode(word);
  g_array_append_val(as->code.words, bits);
}

static int gate_of(const NativeCode *code, const char *entry) {
  guint number;
  return g_ptr_array_find(code->gates, g_intern_string(entry), &number)
             ? OSE_FIRST_GATE + (int)number
             : 0;
}

// A run may be stopped at any word, so the last says which bank now has the program's values.
static void emit_moves(Assembler *as, bool is_borrowing) {
  for (uint64_t left = as->code.saved; left; left &= left - 1) {
    int own = __builtin_ctzll(left), kept = ROW(OSE_BANK_EXTRA, own);
    emit(as, is_borrowing ? (Native){N_MOVE, kept, .a = own} : (Native){N_MOVE, own, .a = kept});
  }
  if (as->code.saved)
    emit(as, (Native){N_POINT, ROW(OSE_BANK_EXTRA, BORROWING_REGISTER), .imm = is_borrowing});
}

// Room that leads nowhere holds a word that is illegal even with privilege.
static void pad(Assembler *as, int address) {
  g_assert(here(as) <= address);
  while (here(as) < address)
    emit(as, (Native){N_GATE, .imm = 0});
}

// The address of a label that some linked module defines, or 0.
static int address_named(const Assembler *as, const char *name) {
  void *number;
  if (!g_hash_table_lookup_extended(as->source.label_numbers, g_intern_string(name), NULL, &number))
    return 0;
  int statement = label_numbered(&as->source, GPOINTER_TO_INT(number))->statement;
  return statement == UNDEFINED ? 0 : as->addresses[statement];
}

static void emit_handler_gates(Assembler *as) {
  for (guint i = 0; i < OSE_GATES; i++) {
    const char *gate = i < as->code.gates->len ? as->code.gates->pdata[i] : "";
    g_autofree char *twin = g_strconcat(gate, "_in_handler", NULL);
    emit(as,
         (Native){N_JUMP, .imm = address_named(as, twin) ?: address_named(as, "not_in_handler")});
  }
}

static void emit_rows(Assembler *as, const Statement *s) {
  RowSet rows = as->rows[s->word.imm];
  int offset = s->word.imm == SUPPORT_ROWS ? rows_bytes(as->rows[PROGRAM_ROWS], as->has_tags) : 0;
  g_autoptr(GArray) words = s->kind == DOES_WIPE_ROWS   ? rows_wipe(rows)
                            : s->kind == DOES_SAVE_ROWS ? rows_save(rows, offset, as->has_tags)
                                                        : rows_load(rows, offset, as->has_tags);
  for (guint i = 0; i < words->len; i++)
    emit(as, g_array_index(words, Native, i));
}

static void emit_statement(Assembler *as, const Statement *s) {
  const NativeLabel *target = s->target == NO_LABEL ? NULL : label_numbered(&as->source, s->target);
  Native word = s->word;
  if (s->kind == DOES_BORROW || s->kind == DOES_RESTORE) {
    emit_moves(as, s->kind == DOES_BORROW);
  } else if (s->kind >= DOES_SAVE_ROWS && s->kind <= DOES_WIPE_ROWS) {
    emit_rows(as, s);
  } else if (s->kind == DOES_PAD) {
    pad(as, word.imm);
  } else if (s->kind == DOES_HANDLER_GATES) {
    emit_handler_gates(as);
  } else if (target && target->statement != UNDEFINED) {
    word.imm =
        word.op == N_GATE ? gate_of(&as->code, target->name) : as->addresses[target->statement];
    emit(as, word);
  } else if (s->kind == DOES_WORD && !s->is_optional) {
    emit(as, word);
  }
}

static void emit_gates(Assembler *as) {
  for (int i = 0; i < (int)as->source.labels->len; i++) {
    const NativeLabel *label = label_numbered(&as->source, i);
    if (label->kind == LABEL_ENTRY && statement_at(&as->source, label->statement)->is_privileged) {
      g_ptr_array_add(as->code.gates, (char *)label->name);
      emit(as, (Native){N_JUMP, .imm = as->addresses[label->statement]});
    }
  }
  pad(as, RUNTIME_START);
}

static void emit_part(Assembler *as, bool is_privileged) {
  for (int i = 0; i < (int)as->source.statements->len; i++)
    if (statement_at(&as->source, i)->is_privileged == is_privileged) {
      as->addresses[i] = here(as);
      emit_statement(as, statement_at(&as->source, i));
    }
}

// The first pass finds the addresses.
static NativeCode assemble(const char *const *modules, int origin, Lendable lendable) {
  Assembler as = {native_source_new(),
                  {g_array_new(false, true, sizeof(uint32_t)),
                   g_hash_table_new(g_str_hash, g_str_equal), .gates = g_ptr_array_new()},
                  .origin = origin};
  for (; *modules; modules++)
    native_use_module(&as.source, *modules);
  GError *error = NULL;
  if (!native_parse(&as.source, &error))
    g_error("%s", error->message);
  lend_registers(&as, lendable);
  find_rows(&as, lendable);
  as.addresses = g_new0(int, as.source.statements->len);
  for (int pass = 0; pass < 2; pass++) {
    g_array_set_size(as.code.words, 0);
    g_ptr_array_set_size(as.code.gates, 0);
    if (origin == OSE_FIRST_GATE)
      emit_gates(&as);
    emit_part(&as, true);
    as.code.support_start = here(&as);
    emit_part(&as, false);
  }
  for (int i = 0; i < (int)as.source.labels->len; i++) {
    const NativeLabel *label = label_numbered(&as.source, i);
    if (label->statement != UNDEFINED)
      g_hash_table_insert(as.code.symbols, (char *)label->name,
                          GINT_TO_POINTER(as.addresses[label->statement]));
  }
  g_free(as.addresses);
  native_source_clear(&as.source);
  return as.code;
}

NativeCode native_assemble_loader(void) {
  return assemble((const char *[]){"loader", NULL}, 0, (Lendable){0});
}

NativeCode native_assemble_runtime(const char *const *modules, Lendable lendable) {
  return assemble(modules, OSE_FIRST_GATE, lendable);
}

int native_symbol(const NativeCode *code, const char *name) {
  void *address;
  if (!g_hash_table_lookup_extended(code->symbols, name, NULL, &address))
    g_error("the runtime has no label '%s'", name);
  return GPOINTER_TO_INT(address);
}

int native_symbol_if_any(const NativeCode *code, const char *name) {
  return GPOINTER_TO_INT(g_hash_table_lookup(code->symbols, name));
}

Native native_call_of(const NativeCode *code, const char *entry) {
  int gate = gate_of(code, entry);
  return gate ? (Native){N_GATE, ROW(OSE_BANK_KERNEL, SITE_REGISTER), .imm = gate}
              : (Native){N_CALL, ROW(OSE_BANK_EXTRA, SUPPORT_RETURN_REGISTER),
                         .imm = native_symbol(code, entry)};
}

void native_code_clear(NativeCode *code) {
  g_clear_pointer(&code->words, g_array_unref);
  g_clear_pointer(&code->symbols, g_hash_table_unref);
  g_clear_pointer(&code->gates, g_ptr_array_unref);
}
