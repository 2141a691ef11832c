// Mutual recursion, with results passed through pointers: parses and evaluates expressions.
#include "random.h"

typedef struct {
  const char *at;
  int depth;
} Parser;

static char text[4096];

static char *invent(char *at, int depth) {
  if (!depth) {
    for (unsigned digits = next() % 3 + 1; digits; digits--)
      *at++ = (char)('0' + next() % 10);
    return at;
  }
  *at++ = '(';
  at = invent(at, depth - 1);
  *at++ = "+-*+"[next() & 3];
  at = invent(at, depth - 1);
  *at++ = ')';
  return at;
}

static int parse_sum(Parser *parser, unsigned *value);

static int parse_factor(Parser *parser, unsigned *value) {
  if (*parser->at == '(') {
    parser->at++;
    return parse_sum(parser, value) && *parser->at++ == ')';
  }
  for (*value = 0; *parser->at >= '0' && *parser->at <= '9';)
    *value = *value * 10 + (*parser->at++ - '0');
  return 1;
}

static int parse_product(Parser *parser, unsigned *value) {
  int ok = parse_factor(parser, value);
  for (unsigned right = 0; ok && *parser->at == '*'; *value *= right)
    parser->at++, ok = parse_factor(parser, &right);
  return ok;
}

static int parse_sum(Parser *parser, unsigned *value) {
  int ok = parse_product(parser, value);
  while (ok && (*parser->at == '+' || *parser->at == '-')) {
    char sign = *parser->at++;
    unsigned right = 0;
    ok = parse_product(parser, &right);
    *value += sign == '+' ? right : -right;
  }
  return ok;
}

int main(void) {
  unsigned sum = 0;
  *invent(text, 8) = '\0';
  for (int round = 0; round < 25; round++) {
    unsigned value = 0;
    sum = sum * 3 + parse_sum(&(Parser){text, 0}, &value);
    sum += value;
  }
  return (int)(sum >> 1);
}
