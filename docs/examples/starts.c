// Counts how often it has been started. Each start clears one more byte of a sector of the flash.
#include <osecpu_storage.h>
#include <stdio.h>

OSE_STORAGE(tally, 0, OSE_SECTOR);

int main(void) {
  unsigned count = 0;
  for (unsigned char mark = 0; count < OSE_SECTOR; count++)
    if (ose_storage_read(tally, count, &mark, 1) || mark)
      break;
  if (count == OSE_SECTOR && !ose_storage_erase(tally, 0, OSE_SECTOR))
    count = 0;
  printf("start %u\n", count + 1);
  return ose_storage_write(tally, count, "", 1) != 0;
}
