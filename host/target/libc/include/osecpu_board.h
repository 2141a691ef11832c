#pragma once

// Drivers for the board's devices; docs/peripherals has a page for each. A program pays only for
// those that it calls. Pins count from 0 to 15, of which pmod1 has the upper eight, and a row is
// four of them. A function that can fail returns -1 and sets errno; one that cannot traps on an
// argument that is out of range.

#include <osecpu.h>
#include <osecpu_devices.h>
#include <stddef.h>

struct __file;

// Interrupts; see docs/guide/interrupts.md. In each function that takes a handler, NULL stops it.
void ose_on_interrupt(enum ose_source source, void (*handler)(void));
void ose_wait_for_interrupt(void);

// No handler runs between these two. Give the second what the first returned, and they nest.
unsigned ose_mask_interrupts(void);
void ose_restore_interrupts(unsigned were_masked);

// Timers. ose_every is timer 0. A period of 0 stops one too.
void ose_every(unsigned microseconds, void (*handler)(void));
void ose_timer_every(unsigned timer, unsigned microseconds, void (*handler)(void));

// Pins. A write also starts to drive the pin.
_Bool ose_pin_read(unsigned pin);
void ose_pin_write(unsigned pin, _Bool level);
void ose_pin_float(unsigned pin);

// The sets are made of OSE_PIN and OSE_BUTTON. The second function returns those that have had such
// an edge since it was last called.
void ose_on_edges(unsigned rising, unsigned falling, void (*handler)(void));
unsigned ose_take_edges(void);

// The second UART, at 8N1. It sends on the row's second pin, and receives on its third.
int ose_uart_open(unsigned row, unsigned baud);
void ose_uart_close(void);
void ose_uart_write(const void *bytes, size_t size);
void ose_uart_flush(void);     // waits until the last bit has left
int ose_uart_get(void);        // waits for a byte
int ose_uart_poll(void);       // a byte, or -1
_Bool ose_uart_has_lost(void); // a byte, since the last call
struct __file *ose_uart_fopen(const char *mode);

// The handler runs while any of OSE_UART_RECEIVED, OSE_UART_ROOM and OSE_UART_SENT holds.
void ose_on_uart(unsigned conditions, void (*handler)(void));

// SPI, with MOSI, MISO and SCK on the row's last three pins. Without `sent` it sends bytes of 0xFF,
// and without `received` it drops what comes.
int ose_spi_open(unsigned row, unsigned hertz, unsigned mode);
void ose_spi_close(void);
void ose_spi_transfer(const void *sent, void *received, size_t size);

// I2C, on any two pins.
struct ose_i2c {
  unsigned patience; // microseconds for which a part may hold the clock low
  struct ose_i2c_wire {
    volatile struct ose_pmod *pmod;
    unsigned bit;
  } scl, sda;
  int low_rounds, high_rounds, setup_rounds, error;
};
int ose_i2c_open(struct ose_i2c *bus, unsigned scl_pin, unsigned sda_pin, unsigned hertz);

// Writes, and then reads after a repeated start. Either size may be 0. The address has 7 bits.
int ose_i2c_transfer(struct ose_i2c *bus, unsigned address, const void *sent, size_t sent_size,
                     void *received, size_t received_size);

// PWM. The first returns the steps in a period. Pins that are 4 apart share a channel.
int ose_pwm_open(unsigned hertz);
void ose_pwm_write(unsigned pin, unsigned high_steps);
void ose_pwm_release(unsigned pin);

// The board restarts unless this is called again within that time, of at most 65,535. 0 stops it.
void ose_watchdog_feed(unsigned milliseconds);
