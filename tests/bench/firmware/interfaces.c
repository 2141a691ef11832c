// Prints the cycles of the drivers, threads and recovery, each with a small job and a large one.
#include <osecpu.h>
#include <osecpu_board.h>
#include <osecpu_storage.h>
#include <osecpu_threads.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SMALL = 4, LARGE = 1024, I2C_LARGE = 64, I2C_ADDRESS = 0x76 };

OSE_STORAGE(part, 0, 2 * OSE_SECTOR);
static char bytes[LARGE];
static void *volatile kept;

#define TIME(work)                                                                                 \
  ({                                                                                               \
    unsigned start = ose_cycles();                                                                 \
    work;                                                                                          \
    (unsigned)ose_cycles() - start;                                                                \
  })
#define ROW(name, small, large, work)                                                              \
  do {                                                                                             \
    unsigned spent[3];                                                                             \
    for (volatile int round = 0; round < 3; round++) { /* the first only warms up */               \
      size_t n = round < 2 ? (small) : (large);                                                    \
      spent[round] = TIME(work);                                                                   \
    }                                                                                              \
    printf("%s, %d and %d\t%u\t%u\n", name, small, large, spent[1], spent[2]);                     \
  } while (0)

static void time_drivers(void) {
  ose_spi_open(0, 24000000, 0);
  ROW("SPI at 24 MHz: bytes", SMALL, LARGE, ose_spi_transfer(bytes, bytes, n));
  ose_uart_open(1, 3000000);
  ROW("UART at 3 Mbaud: bytes", SMALL, LARGE, (ose_uart_write(bytes, n), ose_uart_flush()));
  struct ose_i2c bus;
  ose_i2c_open(&bus, 8, 9, 400000);
  ROW("I2C at 400 kHz: bytes read", SMALL, I2C_LARGE,
      if (ose_i2c_transfer(&bus, I2C_ADDRESS, NULL, 0, bytes, n)) abort());
  ROW("Storage: bytes read", SMALL, LARGE, ose_storage_read(part, 0, bytes, n));
  ROW("Storage: bytes written", SMALL, LARGE, ose_storage_write(part, 0, bytes, n));
}

static int nothing(void *unused) {
  return unused != NULL;
}

static void start_and_join(size_t stack_bytes) {
  thrd_t thread;
  ose_thread_create(&thread, nothing, NULL, OSE_MAIN_PRIORITY, stack_bytes);
  thrd_join(thread, NULL);
}

static void pass_item(struct ose_queue *queue) {
  ose_queue_send(queue, bytes, OSE_FOREVER);
  ose_queue_receive(queue, bytes, OSE_FOREVER);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void trap_below(void *depth) {
  if (!depth)
    abort();
  trap_below((void *)((uintptr_t)depth - 1));
  kept = depth;
}

static void time_contexts(void) {
  ROW("A thread, made and joined: bytes of stack", 256, 8192, start_and_join(n));
  struct ose_queue *queues[] = {ose_queue_create(SMALL, 1), ose_queue_create(LARGE, 1)};
  ROW("An item through a queue: bytes", SMALL, LARGE, pass_item(queues[n == LARGE]));
  ROW("A trap that is caught: calls deep", 1, 100, ose_try(trap_below, (void *)n, NULL));
}

static void time_heap(void) {
  ROW("malloc and free: bytes", 200, 20000, free(kept = malloc(n)));
  while ((kept = malloc(24)))
    ;
  ROW("A malloc that fails in a full heap: bytes", 24, 20000, kept = malloc(n));
}

int main(void) {
  time_drivers();
  time_contexts();
  time_heap();
}
