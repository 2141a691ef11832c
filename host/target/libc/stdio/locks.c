// A program's own hold on a stream, across several calls. Those calls find that the thread has the
// guard already, and leave it alone.
#include "../threads/lock.h"
#include "stream.h"

int ftrylockfile(FILE *file) {
  if (!__has_threads)
    return 0;
  bool has_it = holder_of(&file->guard.lock) == this_thread();
  if (!has_it && !take_if_free(&file->guard.lock, this_thread()))
    return -1;
  // A stream's own function runs under the guard, which the library will drop.
  if (!has_it || file->user_locks)
    file->user_locks++;
  return 0;
}

void flockfile(FILE *file) {
  if (ftrylockfile(file)) {
    __take_lock(&file->guard.lock, NEVER);
    file->user_locks = 1;
  }
}

void funlockfile(FILE *file) {
  if (__has_threads && holder_of(&file->guard.lock) == this_thread() && file->user_locks &&
      !--file->user_locks)
    __drop_lock(&file->guard.lock);
}
