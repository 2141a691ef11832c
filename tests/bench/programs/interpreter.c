// Switch dispatch: a stack machine counts Collatz steps.
#include "random.h"

enum { PUSH, GET, SET, ADD, MULTIPLY, HALVE, IS_ODD, IS_ONE, JUMP, JUMP_IF, STOP };

unsigned char code[] = {GET, 0, IS_ONE, JUMP_IF, 36,   GET,  1,        PUSH,    1,  ADD,
                        SET, 1, GET,    0,       GET,  0,    IS_ODD,   JUMP_IF, 24, HALVE,
                        SET, 0, JUMP,   0,       PUSH, 3,    MULTIPLY, PUSH,    1,  ADD,
                        SET, 0, JUMP,   0,       STOP, STOP, STOP};

static void run(const unsigned char *start, unsigned *variables) {
  unsigned stack[8], *top = stack;
  for (const unsigned char *at = start;;)
    switch (*at++) {
    case PUSH: *++top = *at++; break;
    case GET: *++top = variables[*at++]; break;
    case SET: variables[*at++] = *top--; break;
    case ADD: top--, top[0] += top[1]; break;
    case MULTIPLY: top--, top[0] *= top[1]; break;
    case HALVE: *top /= 2; break;
    case IS_ODD: *top &= 1; break;
    case IS_ONE: *top = *top == 1; break;
    case JUMP: at = start + *at; break;
    case JUMP_IF: at = *top-- ? start + *at : at + 1; break;
    default: return;
    }
}

int main(void) {
  unsigned variables[2] = {0};
  code[36] = STOP + (next() & 1);
  for (int i = 0; i < 60; i++) {
    variables[0] = next() % 9999 + 1;
    run(code, variables);
  }
  return (int)variables[1];
}
