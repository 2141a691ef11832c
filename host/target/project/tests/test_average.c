#include "../average.h"
#include <assert.h>

int main(void) {
  struct average average = {0};
  int result = average_add(&average, 100);
  assert(result == 100 / WINDOW);
  for (int i = 0; i < WINDOW; i++)
    result = average_add(&average, 20);
  assert(result == 20); // the first has been forgotten
  return 0;
}
