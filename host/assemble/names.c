// What a name in an expression means: a register, a declared name for one, or a constant.
#include "assemble/assembler.h"

typedef struct Declaration Declaration;
struct Declaration {
  char *name;
  NodeKind bank;
  int number;
  guint index; // in Names.declared
  Declaration *hidden;
};

static void free_declaration(void *declaration) {
  g_free(((Declaration *)declaration)->name);
  g_free(declaration);
}

void names_init(Names *names) {
  names->by_name = g_hash_table_new(g_str_hash, g_str_equal);
  names->declared = g_ptr_array_new_with_free_func(free_declaration);
}

void names_clear(Names *names) {
  g_hash_table_unref(names->by_name);
  g_ptr_array_unref(names->declared);
}

guint names_open_scope(Names *names) {
  guint outer = names->scope;
  names->scope = names->declared->len;
  return outer;
}

void names_close_scope(Names *names, guint outer) {
  for (guint i = names->declared->len; i > names->scope; i--) {
    Declaration *last = names->declared->pdata[i - 1];
    if (last->hidden)
      g_hash_table_replace(names->by_name, last->hidden->name, last->hidden);
    else
      g_hash_table_remove(names->by_name, last->name);
  }
  g_ptr_array_set_size(names->declared, (int)names->scope);
  names->scope = outer;
}

// The number in a name such as R1F, even if it is too high, or -1.
static int register_number(Token name) {
  if (name.length != 3 || !strchr("RPF", name.text[0]) || !g_ascii_isdigit(name.text[1]) ||
      !g_ascii_isxdigit(name.text[2]))
    return -1;
  return g_ascii_digit_value(name.text[1]) * 16 + g_ascii_xdigit_value(name.text[2]);
}

bool names_register(Token name, Node *node) {
  int number = register_number(name);
  if (number < 0 || number >= REGISTER_COUNT)
    return false;
  node->kind = *name.text == 'R' ? NODE_R : *name.text == 'P' ? NODE_P : NODE_F;
  node->value = number;
  return true;
}

static bool resolve_declared(Assembler *as, Node *node) {
  const Declaration *declaration = g_hash_table_lookup(as->names.by_name, spell(as, node->token));
  if (declaration) {
    node->kind = declaration->bank;
    node->value = declaration->number;
  }
  return declaration;
}

static bool find_constant(Assembler *as, Token name, int32_t *value) {
  if (lbstk_number(name) >= 0) {
    *value = stack_operator_value(as, name);
    return true;
  }
  if (name.length == 3 && !memcmp(name.text, "DR", 2))
    return (*value = g_ascii_digit_value(name.text[2])) >= 0;
  for (*value = TYPE_SINT8; *value <= TYPE_LAST_INTEGER; ++*value)
    if (token_is(name, type_name(*value)))
      return true;
  return false;
}

void names_resolve(Parser *parser, Node *name) {
  Assembler *as = (Assembler *)parser;
  if (names_register(name->token, name) || resolve_declared(as, name)) {
    if (as->registers_are_numbers) {
      name->value += (int)(name->kind - NODE_R) * REGISTER_COUNT;
      name->kind = NODE_CONSTANT;
    }
  } else if (find_constant(as, name->token, &name->value)) {
    name->kind = NODE_CONSTANT;
  }
}

// The number of a register that is written as R10 + 2, or -1.
static int64_t counted_register(const Node *node, NodeKind bank) {
  int sign = node->token.kind == '+' ? 1 : node->token.kind == '-' ? -1 : 0;
  if (node->kind != NODE_BINARY || !sign || node->left->kind != bank ||
      node->right->kind != NODE_CONSTANT)
    return -1;
  return node->left->value + sign * (int64_t)node->right->value;
}

int register_of(Assembler *as, const Node *node, NodeKind bank) {
  static const char *const kinds[] = {"an integer", "a pointer", "a float"};
  char letter = "RPF"[bank - NODE_R];
  if (node->kind == bank)
    return node->value;
  int64_t counted = as->is_aska ? counted_register(node, bank) : -1;
  if (counted >= 0 && counted < REGISTER_COUNT) {
    warn(as, node->token, "this counts registers, as in the original ASKA, and means %c%02X",
         letter, (int)counted);
    return (int)counted;
  }
  if (node->kind == NODE_NAME && register_number(node->token) >= 0)
    fault(as, node->token, "there is no register %.*s; the last is %c3F", SPELLING(node->token),
          *node->token.text);
  else if (node->kind == NODE_NAME)
    fault(as, node->token, "'%.*s' is not defined", SPELLING(node->token));
  else
    fault(as, node->token, "expected %s register, %c00 to %c3F", kinds[bank - NODE_R], letter,
          letter);
  return 0;
}

static void declare(Assembler *as, Token name, NodeKind bank, int number) {
  Names *names = &as->names;
  Declaration *hidden = g_hash_table_lookup(names->by_name, spell(as, name));
  if (names_register(name, &(Node){0}))
    fault(as, name, "%.*s is a register's own name", SPELLING(name));
  if (hidden && hidden->index >= names->scope && (hidden->bank != bank || hidden->number != number))
    fault(as, name, "'%.*s' is already declared in this block", SPELLING(name));
  Declaration *declaration = g_new(Declaration, 1);
  *declaration =
      (Declaration){g_strdup(spell(as, name)), bank, number, names->declared->len, hidden};
  g_ptr_array_add(names->declared, declaration);
  g_hash_table_replace(names->by_name, declaration->name, declaration);
}

// declaration = name ":" register ("," name ":" register)*
void assemble_declaration(Assembler *as, NodeKind bank) {
  Scanner *scanner = scanner_of(as);
  do {
    Token name = scanner_expect(scanner, TOKEN_NAME, "a name");
    scanner_expect(scanner, ':', "':' and a register");
    declare(as, name, bank, register_of(as, parse_argument(&as->parser), bank));
  } while (scanner_accept(scanner, ','));
}
