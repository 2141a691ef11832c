#include "front/assemble/resolve.h"

#include "front/assemble/blocks.h"
#include "front/assemble/functions.h"
#include "program/compartment.h"
#include "program/word.h"

#define SERVICE_NAME(name, arguments, results) "SERVICE_" #name,
#define GRANT_NAME(name) "GRANT_" #name,

static bool find_constant(Assembler *as, Token name, int32_t *value) {
  if (lbstk_number(name) >= 0) {
    *value = stack_operator_value(as, name);
    return true;
  }
  if (name.length == 3 && !memcmp(name.text, "DR", 2))
    return (*value = g_ascii_digit_value(name.text[2])) >= 0;
  if (token_is(name, "WIDTH_OF") && scanner_accept(scanner_of(as), '(')) {
    const Node *measured = parse_expression(&as->parser);
    *value = MAX(measured->bit, 32);
    scanner_expect(scanner_of(as), ')', "')'");
    return true;
  }
  static const char *const services[] = {WORD_SERVICES(SERVICE_NAME)};
  for (*value = 0; *value < SERVICE_COUNT; ++*value)
    if (token_is(name, services[*value]))
      return true;
  static const char *const grants[] = {GRANTS(GRANT_NAME)};
  for (*value = 0; *value < GRANT_KINDS; ++*value)
    if (token_is(name, grants[*value]))
      return true;
  for (*value = TYPE_VPTR; *value <= TYPE_LAST_INTEGER; ++*value)
    if (token_is(name, type_name(*value)))
      return true;
  return false;
}

void resolve_name(Parser *parser, Node *name) {
  Assembler *as = (Assembler *)parser;
  if (names_find(as, name)) {
    if (as->registers_are_numbers) {
      name->value += (int)(name->kind - NODE_R) * REGISTER_COUNT;
      name->kind = NODE_CONSTANT;
    }
  } else if (parser->scanner.token.kind == '(' && function_named(as, name->token)) {
    parse_call(as, name, function_named(as, name->token));
  } else if (find_constant(as, name->token, &name->value)) {
    name->kind = NODE_CONSTANT;
  }
}
