#include "threads/waiting.h"
#include <osecpu.h>
#include <string.h>

enum { FULL_COLOUR = 3 };

// The board does not wait to hear that a call is refused, so only its place is known, not its
// callers. That place should be in the program.
INLINED void ose_open_window(int width, int height, unsigned colour) {
  SYSTEM(NULL, CALL_OPEN_WIN, FULL_COLOUR, colour, width, height);
}
INLINED void ose_draw_point(int mode, unsigned colour, int x, int y) {
  SYSTEM(NULL, CALL_DRAW_POINT, mode | FULL_COLOUR, colour, x, y);
}
INLINED void ose_draw_line(int mode, unsigned colour, int x0, int y0, int x1, int y1) {
  SYSTEM(NULL, CALL_DRAW_LINE, mode | FULL_COLOUR, colour, x0, y0, x1, y1);
}
INLINED void ose_draw_rect(int mode, unsigned colour, int x, int y, int width, int height) {
  SYSTEM(NULL, CALL_RECT, mode | FULL_COLOUR, colour, width, height, x, y);
}
INLINED void ose_draw_oval(int mode, unsigned colour, int x, int y, int width, int height) {
  SYSTEM(NULL, CALL_OVAL, mode | FULL_COLOUR, colour, width, height, x, y);
}
INLINED void ose_draw_text(int mode, unsigned colour, int x, int y, int scale, const char *text) {
  SYSTEM(text, CALL_DRAW_STRING, mode | FULL_COLOUR, colour, scale, scale, x, y, strlen(text));
}
INLINED void ose_sleep(int milliseconds) {
  SYSTEM(NULL, CALL_SLEEP, 0, milliseconds);
}
int ose_key(void) {
  return (int)SYSTEM(NULL, CALL_INKEY, 0);
}
int ose_random(int limit) {
  return (int)SYSTEM(NULL, CALL_RAND, limit);
}
unsigned long long ose_cycles(void) {
  return __osecpu_cycles();
}
unsigned ose_clock_khz(void) {
  return __osecpu_khz();
}
