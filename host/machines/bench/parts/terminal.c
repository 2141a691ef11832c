// A serial terminal: 8 data bits, no parity and a stop bit. Its pins are named as the board's.
#include "machines/bench/frame.h"
#include "machines/bench/kind.h"
#include "machines/bench/pseudo_terminal.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum { TX, RX, RATE, IN, OUT, PTY, AFTER };
enum { POLL_MICROSECONDS = 1000 };

typedef struct {
  Part part;
  uint16_t tx, rx;
  double bit_cycles;
  int in, out; // or -1
  char *out_name;
  int write_errno;
  PseudoTerminal pty;
  Frame heard, typed;
} Terminal;

// What nobody reads from a pseudo-terminal is lost, as on a wire.
static void print(Terminal *terminal, uint8_t byte) {
  fflush(stdout);
  if (write(terminal->out, &byte, 1) < 0 && errno != EAGAIN && errno != EINTR)
    terminal->write_errno = errno;
}

static void type_next(Terminal *terminal, uint64_t cycle) {
  uint8_t byte;
  if (poll(&(struct pollfd){.fd = terminal->in, .events = POLLIN}, 1, 0) < 1)
    terminal->typed.due = cycle + cycles_in(POLL_MICROSECONDS);
  else if (read(terminal->in, &byte, 1) == 1)
    frame_send(&terminal->typed, cycle, terminal->bit_cycles, byte);
}

static void react(Part *part, uint64_t cycle, uint16_t levels) {
  Terminal *terminal = (Terminal *)part;
  int byte = frame_listen(&terminal->heard, cycle, terminal->bit_cycles, levels & terminal->tx);
  if (byte >= 0)
    print(terminal, byte);
  if (cycle >= terminal->typed.due && !frame_send_bit(&terminal->typed))
    type_next(terminal, cycle);
  part_drive(part, terminal->rx, terminal->typed.level);
  part->due = MIN(terminal->heard.due, terminal->typed.due);
}

static void start(Part *part, uint64_t cycle, uint64_t off_at) {
  (void)off_at;
  Frame *typed = &((Terminal *)part)->typed;
  typed->due = cycle_after(cycle, typed->due);
}

static bool finish(Part *part, GError **error) {
  Terminal *terminal = (Terminal *)part;
  g_autofree char *name = terminal->out_name;
  if (terminal->in >= 0)
    close(terminal->in);
  if (terminal->out >= 0)
    close(terminal->out);
  pseudo_terminal_close(&terminal->pty);
  return !terminal->write_errno ||
         fail(error, name, "cannot write: %s", g_strerror(terminal->write_errno));
}

// "-" is that standard stream. With no name it is the pseudo-terminal, if there is one.
static bool open_end(const Terminal *terminal, const char *path, int stream, int *descriptor,
                     GError **error) {
  if (path && !g_str_equal(path, "-"))
    *descriptor =
        open(path, stream == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC, 0666);
  else if (!path && terminal->pty.link)
    *descriptor = dup(terminal->pty.master);
  else if (path || stream == STDOUT_FILENO)
    *descriptor = dup(stream);
  else
    return true;
  // The console would compete for the same bytes.
  bool takes_input = stream == STDIN_FILENO && !g_strcmp0(path, "-");
  if (path && g_file_test(path, G_FILE_TEST_IS_DIR))
    errno = EISDIR;
  else if (*descriptor >= 0 && (!takes_input || freopen("/dev/null", "r", stdin)))
    return true;
  return fail(error, path ? path : "terminal", "cannot open: %s", g_strerror(errno));
}

static Part *make(const Value *values, GError **error) {
  Terminal terminal = {{.pulls_up = values[TX].pin | values[RX].pin, react, start, finish},
                       values[TX].pin,
                       values[RX].pin,
                       CLOCK_KHZ * 1000.0 / values[RATE].number,
                       .in = -1,
                       .out = -1,
                       g_strdup(values[OUT].text ? values[OUT].text : "standard output"),
                       .heard = frame_idle(),
                       .typed = frame_idle()};
  if (!terminal.rx && (values[IN].text || !terminal.tx)) {
    fail(error, "terminal", "it needs rx= for its input, or tx= for its output");
  } else if ((!values[PTY].text || pseudo_terminal_open(&terminal.pty, values[PTY].text,
                                                        (int)values[RATE].number, error)) &&
             open_end(&terminal, values[IN].text, STDIN_FILENO, &terminal.in, error) &&
             open_end(&terminal, values[OUT].text, STDOUT_FILENO, &terminal.out, error)) {
    terminal.typed.due = terminal.in < 0 ? NEVER : values[AFTER].cycles;
    return g_memdup2(&terminal, sizeof terminal);
  }
  finish(&terminal.part, NULL);
  return NULL;
}

const PartKind terminal_kind = {"terminal",
                                make,
                                {[TX] = {"tx", .type = SETTING_PIN},
                                 [RX] = {"rx", .type = SETTING_PIN},
                                 [RATE] = {"baud", SETTING_WHOLE, "115200", 1, CLOCK_KHZ * 250.0},
                                 [IN] = {"in", .type = SETTING_INPUT},
                                 [OUT] = {"out", .type = SETTING_OUTPUT},
                                 [PTY] = {"pty", .type = SETTING_OUTPUT},
                                 [AFTER] = {"after", SETTING_TIME, .otherwise = "1"}}};
