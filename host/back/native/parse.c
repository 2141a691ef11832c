// statement = name ":" | digit ":" | mnemonic operand ("," operand)* | ";"
//           | ("routine" name "," register | "entry" name | "vector" name) clause*
//           | "hook" name | "handler" name | "borrow" | "restore"
//           | "hook" "call" register "," name
//           | ("save_rows" | "load_rows" | "wipe_rows") expression
//           | "at" expression | "handler_gates"
//           | "uses" module | "unprivileged" | "temporaries" registers | "backs" registers
// clause    = ("takes" | "gives" | "spoils") registers
// registers = register (".." register)? ("," registers)?
// operand   = register | name | digit "f" | digit "b" | expression
#include "back/native/source.h"
#include "base/syntax/expression.h"

enum { NOT_A_ROW = -1, ROWS = ROW(4, 0), DIGITS = 10 };

// The state of one module.
typedef struct {
  Parser parser; // first, so that a Parser * is a Reader *
  NativeSource *source;
  int first_statement, first_back;
  bool is_privileged;
  RegisterSet meaning[ROWS];
  int last_local[DIGITS], next_local[DIGITS]; // labels
} Reader;

static Place locate(Scanner *scanner, Token token) {
  const char *file = token.file ? token.file + 1 : "";
  g_autofree char *path = g_strndup(file, strcspn(file, "\""));
  return (Place){g_intern_string(path), token.line, 0, scanner_line(scanner, token)};
}

static const char *spelling(Token token) {
  g_autofree char *text = g_strndup(token.text, token.length);
  return g_intern_string(text);
}

static int row_named(const Reader *r, Token name) {
  const char *bank = name.length == 3 ? strchr(native_banks, *name.text) : NULL;
  if (!bank || name.text[1] < '0' || name.text[1] > '3' || !g_ascii_isxdigit(name.text[2]))
    return NOT_A_ROW;
  int number = 16 * (name.text[1] - '0') + g_ascii_xdigit_value(name.text[2]);
  return ROW((int)(bank - native_banks), number) ^ (r->is_privileged ? PRIVILEGED_FLIP : 0);
}

static void resolve(Parser *parser, Node *node) {
  node->value = row_named((Reader *)parser, node->token);
  if (node->value != NOT_A_ROW)
    node->kind = NODE_P; // stands for any bank
}

static int new_label(Reader *r, const char *name) {
  return (int)g_array_append_vals(r->source->labels, &(NativeLabel){name, .statement = UNDEFINED},
                                  1)
             ->len -
         1;
}

static int label_named(Reader *r, Token token) {
  const char *name = spelling(token);
  void *number;
  if (!g_hash_table_lookup_extended(r->source->label_numbers, name, NULL, &number)) {
    number = GINT_TO_POINTER(new_label(r, name));
    g_hash_table_insert(r->source->label_numbers, (char *)name, number);
  }
  return GPOINTER_TO_INT(number);
}

// 1f is the next "1:" of the module, and 1b the last.
static int local_label(Reader *r, int digit, bool is_forward) {
  int *label = is_forward ? &r->next_local[digit] : &r->last_local[digit];
  if (*label == NO_LABEL)
    *label = new_label(r, "a local label");
  return *label;
}

static NativeLabel *define(Reader *r, Token name, LabelKind kind) {
  bool is_local = name.kind == TOKEN_NUMBER;
  int digit = *name.text - '0',
      number = is_local ? local_label(r, digit, true) : label_named(r, name);
  if (is_local) {
    r->last_local[digit] = number;
    r->next_local[digit] = NO_LABEL;
  }
  NativeLabel *label = label_numbered(r->source, number);
  if (label->statement != UNDEFINED)
    scanner_fail(&r->parser.scanner, name, "'%.*s' is defined twice", SPELLING(name));
  label->statement = (int)r->source->statements->len;
  label->kind = kind;
  return label;
}

static int back_in(const Reader *r, int row) {
  return r->meaning[row].backs ? row - r->first_back : NO_BACK;
}

static void add(Reader *r, StatementKind kind, Native word, int target) {
  Token at = r->parser.scanner.taken;
  Statement s = {kind,    word,    target,  r->is_privileged, 0,    0,
                 NO_BACK, NO_BACK, at.file, at.line,          false};
  for (const Slot *const *slot = native_forms[word.op].slots; kind == DOES_WORD && *slot; slot++) {
    if ((*slot)->kind != SLOT_ROW)
      continue;
    int row = *native_member(&word, *slot);
    bool writes = (*slot)->member == offsetof(Native, dest);
    *(writes ? &s.writes : &s.reads) |= r->meaning[row].temporaries;
    if (r->meaning[row].backs)
      *(writes ? &s.back_written : &s.back_read) = back_in(r, row);
  }
  g_array_append_val(r->source->statements, s);
}

typedef struct {
  NodeKind kind;
  int32_t value; // for a NODE_NAME, a label's number
} Operand;

static Operand operand(Reader *r) {
  Token token = r->parser.scanner.token;
  if (token.kind == TOKEN_NUMBER && token.length == 2 && strchr("fb", token.text[1])) {
    scanner_take(&r->parser.scanner);
    return (Operand){NODE_NAME, local_label(r, *token.text - '0', token.text[1] == 'f')};
  }
  const Node *node = parse_argument(&r->parser);
  return (Operand){node->kind, node->kind == NODE_NAME ? label_named(r, node->token) : node->value};
}

// A branch back within its module is followed, unless it says otherwise.
static bool take_operands(const Reader *r, Native *word, int *target, const Operand *operands,
                          int count) {
  const Slot *const *slots = native_forms[word->op].slots;
  for (int i = 0; i < count; i++) {
    if (slots[i] && slots[i]->kind == SLOT_ADDRESS && operands[i].kind == NODE_NAME)
      *target = operands[i].value;
    else if (slots[i] && operands[i].kind == (slots[i]->kind == SLOT_ROW ? NODE_P : NODE_CONSTANT))
      *native_member(word, slots[i]) = operands[i].value;
    else
      return false;
  }
  if (slots[count] && *target != NO_LABEL)
    word->detail = label_numbered(r->source, *target)->statement >= r->first_statement;
  return !slots[count] || slots[count]->kind == SLOT_DETAIL;
}

// `li` takes any constant.
static void instruction(Reader *r, Token name) {
  Operand operands[4];
  int count = 0;
  do
    operands[count++] = operand(r);
  while (count < 4 && scanner_accept(&r->parser.scanner, ','));
  for (NativeOp op = 0; op < NATIVE_OP_COUNT; op++) {
    Native words[2] = {{.op = op}};
    int target = NO_LABEL;
    if (!token_is(name, native_forms[op].name) ||
        !take_operands(r, words, &target, operands, count))
      continue;
    int length = op == N_LI && count == 2 ? native_constant(words->dest, words->imm, words) : 1;
    if (!native_fits(words[0]))
      continue;
    for (int i = 0; i < length; i++)
      add(r, DOES_WORD, words[i], target);
    return;
  }
  scanner_fail(&r->parser.scanner, name, "no '%.*s' takes these operands", SPELLING(name));
}

static int expect_row(Reader *r) {
  int row = row_named(r, r->parser.scanner.token);
  if (row == NOT_A_ROW)
    scanner_expected(&r->parser.scanner, "a register");
  scanner_take(&r->parser.scanner);
  return MAX(row, 0);
}

typedef enum { AS_THEY_ARE, AS_TEMPORARIES, AS_BACKS } Declaring;

static RegisterSet registers(Reader *r, Declaring declaring) {
  Scanner *scanner = &r->parser.scanner;
  RegisterSet set = {0};
  do {
    int first = expect_row(r);
    int last = first;
    if (scanner_accept(scanner, '.')) {
      scanner_expect(scanner, '.', "a second dot");
      last = expect_row(r);
    }
    r->first_back = declaring == AS_BACKS ? first : r->first_back;
    for (int row = first; row <= last; row++) {
      if (declaring == AS_TEMPORARIES)
        r->meaning[row].temporaries = UINT64_C(1) << row % 64;
      if (declaring == AS_BACKS)
        r->meaning[row].backs = 1U << (row - first) % MOST_BACKS;
      set.temporaries |= r->meaning[row].temporaries;
      set.backs |= r->meaning[row].backs;
    }
  } while (scanner_accept(scanner, ','));
  return set;
}

static bool accept_name(Reader *r, const char *name) {
  return token_is(r->parser.scanner.token, name) && scanner_accept(&r->parser.scanner, TOKEN_NAME);
}

static Token expect_name(Reader *r) {
  return scanner_expect(&r->parser.scanner, TOKEN_NAME, "a name");
}

// A routine may spoil its own return register and the inner ones without saying so.
static void declaration(Reader *r, LabelKind kind) {
  NativeLabel *label = define(r, expect_name(r), kind);
  if (kind == LABEL_ROUTINE) {
    scanner_expect(&r->parser.scanner, ',', "a comma");
    label->back = back_in(r, expect_row(r));
    if (label->back == NO_BACK)
      scanner_fail(&r->parser.scanner, r->parser.scanner.taken, "this is no return register");
  }
  if (accept_name(r, "takes"))
    label->takes = registers(r, AS_THEY_ARE);
  if (accept_name(r, "gives"))
    label->gives = registers(r, AS_THEY_ARE);
  if (accept_name(r, "spoils"))
    label->spoils = registers(r, AS_THEY_ARE);
  label->spoils.backs |= (1U << (label->back + 1)) - 1;
}

static void hook(Reader *r) {
  Token name = expect_name(r);
  if (!token_is(name, "call")) {
    add(r, DOES_HOOK, (Native){.op = N_JUMP}, label_named(r, name));
    return;
  }
  instruction(r, name);
  if (!r->parser.scanner.failed)
    statement_at(r->source, (int)r->source->statements->len - 1)->is_optional = true;
}

static void statement(Reader *r) {
  Scanner *scanner = &r->parser.scanner;
  Token first = scanner_take(scanner);
  bool is_digit = first.kind == TOKEN_NUMBER && first.length == 1;
  if ((first.kind == TOKEN_NAME || is_digit) && scanner_accept(scanner, ':'))
    define(r, first, LABEL_PLAIN);
  else if (token_is(first, "routine"))
    declaration(r, LABEL_ROUTINE);
  else if (token_is(first, "entry"))
    declaration(r, LABEL_ENTRY);
  else if (token_is(first, "vector"))
    declaration(r, LABEL_VECTOR);
  else if (token_is(first, "handler"))
    define(r, expect_name(r), LABEL_HANDLER);
  else if (token_is(first, "hook"))
    hook(r);
  else if (token_is(first, "save_rows") || token_is(first, "load_rows"))
    add(r, *first.text == 's' ? DOES_SAVE_ROWS : DOES_LOAD_ROWS, (Native){.imm = operand(r).value},
        NO_LABEL);
  else if (token_is(first, "wipe_rows"))
    add(r, DOES_WIPE_ROWS, (Native){.imm = operand(r).value}, NO_LABEL);
  else if (token_is(first, "borrow") || token_is(first, "restore"))
    add(r, token_is(first, "borrow") ? DOES_BORROW : DOES_RESTORE, (Native){0}, NO_LABEL);
  else if (token_is(first, "at"))
    add(r, DOES_PAD, (Native){.imm = operand(r).value}, NO_LABEL);
  else if (token_is(first, "handler_gates"))
    add(r, DOES_HANDLER_GATES, (Native){0}, NO_LABEL);
  else if (token_is(first, "uses"))
    native_use_module(r->source, spelling(expect_name(r)));
  else if (token_is(first, "unprivileged"))
    r->is_privileged = false;
  else if (token_is(first, "temporaries") || token_is(first, "backs"))
    registers(r, token_is(first, "backs") ? AS_BACKS : AS_TEMPORARIES);
  else if (first.kind != ';')
    instruction(r, first);
}

static bool read_module(NativeSource *source, const char *text, GError **error) {
  g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
  Reader r = {{{.locate = locate, .error = error}, nodes, .resolve = resolve},
              source,
              (int)source->statements->len,
              .is_privileged = true};
  for (int digit = 0; digit < DIGITS; digit++)
    r.last_local[digit] = r.next_local[digit] = NO_LABEL;
  scanner_start(&r.parser.scanner, text);
  while (r.parser.scanner.token.kind != TOKEN_END)
    statement(&r);
  add(&r, DOES_END_MODULE, (Native){0}, NO_LABEL);
  return !r.parser.scanner.failed;
}

// A hook needs no handler.
bool native_parse(NativeSource *source, GError **error) {
  for (unsigned i = 0; i < source->modules->len; i++)
    if (!read_module(source, source->modules->pdata[i], error))
      return false;
  for (int i = 0; i < (int)source->statements->len; i++) {
    const Statement *s = statement_at(source, i);
    if (s->kind == DOES_WORD && s->target != NO_LABEL && !s->is_optional &&
        label_numbered(source, s->target)->statement == UNDEFINED)
      return statement_fail(s, error, "'%s' is not defined",
                            label_numbered(source, s->target)->name);
  }
  return true;
}
