#include "../runtime.h"
#include <errno.h>
#include <osecpu_storage.h>

static int operate(int operation, ose_storage *storage, unsigned offset, const void *bytes,
                   size_t size) {
  int result = (int)__osecpu_system(CALL_STORAGE, operation, (int)size, (int)offset, 0, 0, 0, 0, 0,
                                    bytes, storage);
  return result ? errno = -result, -1 : 0;
}

int ose_storage_read(ose_storage *storage, unsigned offset, void *bytes, size_t size) {
  return operate(STORAGE_READ, storage, offset, bytes, size);
}

int ose_storage_write(ose_storage *storage, unsigned offset, const void *bytes, size_t size) {
  return operate(STORAGE_WRITE, storage, offset, bytes, size);
}

int ose_storage_erase(ose_storage *storage, unsigned offset, size_t size) {
  return operate(STORAGE_ERASE, storage, offset, NULL, size);
}
