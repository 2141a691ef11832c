/* mandelbrot: escape counts on a 64x48 grid in fixed point with 12 fraction bits. */

#define WIDTH 64
#define HEIGHT 48
#define MAX_STEPS 64
#define FRACTION 12
#define ONE (1 << FRACTION)
#define PITCH (3 * ONE / WIDTH)

volatile unsigned seed = 12345;

/* |x| and |y| stay below 7, so products fit. Assumes >> of a negative int is arithmetic. */
static int escape_count(int cx, int cy) {
  int x = 0;
  int y = 0;
  int steps;

  for (steps = 0; steps < MAX_STEPS; steps++) {
    int xx = (x * x) >> FRACTION;
    int yy = (y * y) >> FRACTION;

    if (xx + yy > 4 * ONE)
      break;
    y = ((x * y) >> (FRACTION - 1)) + cy;
    x = xx - yy + cx;
  }
  return steps;
}

int main(void) {
  unsigned state = seed;
  int left = -2 * ONE - (int)(state & 63u);
  int top = -(HEIGHT / 2) * PITCH + (int)((state >> 6) & 63u);
  unsigned sum = 0;

  for (int row = 0; row < HEIGHT; row++)
    for (int column = 0; column < WIDTH; column++)
      sum = sum * 31u + (unsigned)escape_count(left + column * PITCH, top + row * PITCH);
  return (int)(sum & 0x7fffffffu);
}
