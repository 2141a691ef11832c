// A part of one's own: a keypad of four rows and four columns, on which one key is pressed after a
// millisecond. A row that is driven low pulls down the column of a pressed key.
//   cc keypad.c $(pkg-config --cflags --libs osecpu) -o keypad && ./keypad
#include <osecpu_sim.h>
#include <stdio.h>

enum { ROWS = 0x0F, COLUMNS = 0xF0 }; // the pins of pmod0

typedef struct {
  unsigned row, column; // their pins
  uint64_t pressed_at;
} Key;

static void keypad(void *context, uint64_t cycle, unsigned levels, OsecpuAnswer *answer) {
  const Key *key = (const Key *)context;
  if (cycle < key->pressed_at)
    answer->due = key->pressed_at;
  else
    answer->drives = levels & key->row ? 0 : key->column; // and `levels` stays 0
}

// Drives each row low in turn, until a column follows it.
static const char scan[] = "DEVICE(pmod0); PLIMM(P01, pmod0); PADD(32, P02, SINT32, P01, 2);"
                           "first: LIMM(32, R00, 1);"
                           "next: SMEM(32, R00, SINT32, P02); LIMM(32, R02, 20);"
                           "settle: SUB(32, R02, R02, 1); CMPJNE(32, R02, 0, settle);"
                           "LMEM(32, R01, SINT32, P01); CMPJL(32, R01, 0xF0, found);"
                           "ADD(32, R00, R00, R00); CMPJL(32, R00, 16, next); JMP(first);"
                           "found: XOR(32, R01, R01, 0xFF);";

int main(void) {
  Key key = {1 << 2, 1 << 5, 48000};
  Osecpu *cpu = osecpu_new(OSECPU_RTL);
  osecpu_add_part(cpu, ROWS | COLUMNS, ROWS | COLUMNS, keypad, &key);
  osecpu_load(cpu, "scan.oas", scan, sizeof scan - 1);
  OsecpuStatus status = osecpu_run(cpu, 100000);
  if (status == OSECPU_EXITED)
    printf("the key joins the pins 0x%02X\n", (unsigned)osecpu_register(cpu, 0x01));
  else
    fprintf(stderr, "%s\n", osecpu_message(cpu));
  osecpu_free(cpu);
  return status != OSECPU_EXITED;
}
