"""The simulator's bench: stimuli, parts and power cuts, and the vm's devices against the RTL's."""
import os
import random
import subprocess
import time

import pytest
from on_bench import run_main
from pins import history
from tools import BUILD, MODELS, ROOT, simulate, tool

HELLO = ROOT / "docs/examples/hello.oas"
on_both = pytest.mark.parametrize("model", MODELS)

MEMORY = "w25q:cs=0,mosi=1,miso=2,sck=3"
COMMAND = """static void command(const char *bytes, size_t size) {
      ose_pin_write(0, 0);
      ose_spi_transfer(bytes, NULL, size);
      ose_pin_write(0, 1);
    }"""


@on_both
def test_stimuli_come_at_their_cycles(model, tmp_path):
    done = run_main("for (;;) {}", model, tmp_path, "--cut-power", "5000c",
                    "--input", "pin9=0@1202c", "--input", "pmod1=3@1201c", "--input", "pin9=1@0.05",
                    "--input", "buttons=4@77c", "--input", "pin0=1@6000c",
                    "--part", "pulses:pin=3,period=101c,high=7c,after=50c,count=2")
    assert history(done.waves, "pin9") == [(0, 0), (1201, 1), (1202, 0), (2400, 1)]
    assert history(done.waves, "pin8") == [(0, 0), (1201, 1)]
    assert history(done.waves, "button2") == [(0, 0), (77, 1)]
    assert history(done.waves, "pin3") == [(0, 0), (50, 1), (57, 0), (151, 1), (158, 0)]
    assert history(done.waves, "pin0") == [(0, 0)]


@on_both
def test_edges_and_timers_interrupt(model, tmp_path):
    handlers = """static volatile unsigned edges, ticks;
        static void on_edge(void) { edges += ose_take_edges() == OSE_PIN(3); }
        static void on_tick(void) { ose_leds = ++ticks; }"""
    done = run_main("""ose_on_edges(0, OSE_PIN(3), on_edge);
        ose_every(100, on_tick);
        while (ticks < 8) ose_wait_for_interrupt();
        return edges;""", model, tmp_path, "--part", "pulses:pin=3,period=1013c,after=0.2,count=9",
                    before=handlers)
    assert done.returncode == 9
    ticks = [cycle for cycle, _ in history(done.waves, "led0")[1:9]]
    assert [round((cycle - ticks[0]) / 4800, 1) for cycle in ticks] == list(range(8))


@pytest.mark.parametrize("model, options", [("vm", []), ("rtl", []), ("rtl", ["--alone"])])
def test_a_trap_lets_go_of_the_pins(model, options, tmp_path):
    done = run_main("""ose_pin_write(0, 1);
        ose_uart_open(1, 9600);
        ose_pwm.period = ose_pwm.duty[1] = 10, ose_pwm.pins = 0x200;
        for (ose_timer = 0; ose_timer < 5;) {}
        __builtin_trap();""", model, tmp_path, *options)
    assert done.returncode == 134
    for pin in ("pin0", "pin5", "pin9"):
        assert [level for _, level in history(done.waves, pin)] == [0, 1, 0]


def test_registers_read_alike_on_both_models(tmp_path):
    """Stores of every size and place, to the registers whose value does not depend on time."""
    words = {"leds": [0], "pmod0": [1, 2], "pmod1": [1, 2], "interrupts": [0, 2], "edges": [0, 1],
             "uart": [2], "spi": [1], "pwm": range(8)}
    choose, lines = random.Random(1), []

    def place(device, word):
        kind, size = choose.choice([("signed char", 1), ("unsigned short", 2), ("unsigned", 4)])
        index = (4 * word + choose.randrange(4)) // size
        return f"((volatile {kind} *)&ose_{device})[{index}]"

    for device, word in [(device, word) for device in words for word in words[device]] * 6:
        lines.append(f"{place(device, word)} = {choose.getrandbits(32)}U;"
                     f"*next++ = {place(device, word)};")
    body = f"""static unsigned read[{len(lines)}], *next = read; {"".join(lines)}
        ose_interrupts.enabled = ose_pwm.pins = 0;
        fwrite(read, 1, sizeof read, stdout);"""
    vm, rtl = (run_main(body, model, tmp_path).stdout for model in MODELS)
    assert vm == rtl and len(vm) == 4 * len(lines) and len(set(vm)) > 30


@on_both
def test_the_uart_loses_what_its_queue_cannot_hold(model, tmp_path):
    (tmp_path / "in").write_bytes(bytes(range(256)) + b"." * 50)
    done = run_main("""ose_uart_open(0, 6000000);
        for (ose_timer = 0; ose_timer < 800;) {}
        int right = 0, has_lost = ose_uart_has_lost();
        for (int i = 0; i < 256; i++) right += ose_uart_get() == i;
        printf("%d %d %d", right, has_lost, ose_uart_has_lost());""", model, tmp_path,
                    "--part", f"terminal:rx=2,baud=6000000,after=0.1,in={tmp_path}/in")
    assert done.stdout == b"256 1 0"


@pytest.mark.parametrize("model", [*MODELS, "systemc"])
def test_the_sensor_measures_in_its_time(model, tmp_path):
    done = run_main(r"""struct ose_i2c bus;
        unsigned char trim[6], data[13];
        ose_i2c_open(&bus, 0, 1, 400000);
        ose_i2c_transfer(&bus, 0x77, "\x88", 1, trim, sizeof trim);
        ose_i2c_transfer(&bus, 0x77, "\xF4\x21", 2, NULL, 0);
        ose_timer = 0;
        do ose_i2c_transfer(&bus, 0x77, "\xF2", 1, data, sizeof data); while (data[1] & 8);
        printf("%u\n", ose_timer / 1000);
        fwrite(trim, 1, sizeof trim, stdout);
        fwrite(data + 5, 1, 8, stdout);""", model, tmp_path,
                    "--part", "bme280:scl=0,sda=1,address=0x77,celsius=-12.25")
    milliseconds, read = done.stdout.split(b"\n", 1)
    t1, t2, t3 = (int.from_bytes(read[at:at + 2], "little") for at in (0, 2, 4))
    x = (int.from_bytes(read[9:12], "big") >> 4) / 16384 - t1 / 1024
    assert (x * t2 + x * x / 64 * t3) / 5120 == pytest.approx(-12.25, abs=0.01)
    assert milliseconds == b"3" and read[6:9] + read[12:] == b"\x80\0\0\x80\0"  # those are skipped


@on_both
def test_a_power_cut_tears_a_write_and_ends_the_run(model, tmp_path):
    body = r"""ose_pin_write(0, 1);
        ose_spi_open(0, 24000000, 0);
        command("\x06", 1);
        command((char[68]){2}, 68);
        for (ose_timer = 0; ose_timer < 500;) {}
        puts("stored");"""

    def cleared(*options):
        (tmp_path / "a").unlink(missing_ok=True)
        done = run_main(body, model, tmp_path, "--part", f"{MEMORY},file={tmp_path}/a", *options,
                        before=COMMAND)
        assert (done.returncode, done.stdout) == (0, b"" if options else b"stored\n")
        assert done.report.get("detail") == ("the power was cut" if options else None)
        return sum(8 - byte.bit_count() for byte in (tmp_path / "a").read_bytes())

    assert cleared("--cut-power", "10c") == 0 < cleared("--cut-power", 0.3) < cleared() == 512


@on_both
def test_a_memory_in_the_wrong_mode_says_why_it_is_silent(model, tmp_path):
    (tmp_path / "a.c").write_text("""#include <osecpu_board.h>
        int main(void) {
          unsigned char bytes[] = {0x9F, 0};
          ose_pin_write(0, 1);
          ose_spi_open(0, 1000000, 1);
          ose_pin_write(0, 0);
          ose_spi_transfer(bytes, bytes, 2);
          return bytes[1];
        }""")
    done = tool("osecpu-sim", "--model", model, "--headless", tmp_path / "a.c", "--part", MEMORY)
    assert done.returncode == 0xFF and b"its data changed as the clock rose" in done.stderr


def test_the_flash_file_keeps_a_stored_program_and_the_rest(tmp_path):
    (tmp_path / "flash").write_bytes(b"bitstream")
    alone = simulate(HELLO, "rtl", "--alone", "--flash-file", tmp_path / "flash")
    kept = (tmp_path / "flash").read_bytes()
    assert kept[:1 << 20].rstrip(b"\xFF") == b"bitstream" and alone.returncode == 0
    tool("osecpu-as", HELLO, "-o", tmp_path / "a.flash", check=True)
    assert kept[1 << 20:].startswith((tmp_path / "a.flash").read_bytes())


def test_a_power_cut_ends_a_board(tmp_path):
    done = tool("osecpu-sim", "--pty", tmp_path / "tty", "--alone", HELLO, "--cut-power", "100c")
    assert done.returncode == 0 and not (tmp_path / "tty").is_symlink()


def test_a_terminal_on_a_pseudo_terminal(tmp_path):
    link = tmp_path / "tty"
    (tmp_path / "a.c").write_text("""#include <osecpu_board.h>
        int main(void) {
          ose_uart_open(0, 115200);
          for (int byte; (byte = ose_uart_get()) != '.';) ose_uart_write(&(char){byte + 1}, 1);
        }""")
    with subprocess.Popen([BUILD / "bin/osecpu-sim", "--model", "vm", "--timeout", "60",
                           tmp_path / "a.c", "--part", f"terminal:tx=1,rx=2,pty={link}"]) as board:
        while not link.exists() and board.poll() is None:
            time.sleep(0.01)
        port = os.open(link, os.O_RDWR | os.O_NOCTTY)
        os.write(port, b"HAL")
        answer = b"".join(os.read(port, 1) for _ in range(3))
        os.write(port, b".")
        os.close(port)
    assert (answer, board.returncode, link.is_symlink()) == (b"IBM", 0, False)


def test_a_fight_over_a_pin_is_named_once(tmp_path):
    done = run_main("for (int i = 0; i < 4; i++) ose_pin_write(5, i % 2);", "vm", tmp_path,
                    "--part", "wire:from=0,to=5")
    assert done.stderr.count(b"pin 5 is driven high and low at once") == 1


@pytest.mark.parametrize("options, cause", [
    ("--part lamp", "not 'lamp'"),
    ("--part=", "not ''"),
    ("--part wire:from=1", "needs to="),
    ("--part wire:from=1,to=16", "a pin from 0 to 15, not '16'"),
    ("--part wire:from=1,to=1", "pin 1 twice"),
    ("--part wire:from=1,from=2", "from= twice"),
    ("--part wire:frm=1", "no setting 'frm=1'; it has from= to="),
    ("--part bme280:scl=0,sda=1,celsius=nan", "from -40 to 85"),
    ("--part bme280:scl=0,sda=1,stretch=5us", "or cycles"),
    ("--part pulses:pin=0,period=1c", "a cycle or more"),
    ("--part terminal", "needs rx="),
    ("--part terminal:rx=0,in=missing", "missing: error: cannot open"),
    ("--part terminal:rx=0,in=.", "Is a directory"),
    ("--part terminal:tx=0,rx=1,in=old,out=old", "old: error"),
    ("--part terminal:tx=0,pty=old", "cannot make the link"),
    (f"--part {MEMORY},file=old --flash-file old", "old: error"),
    ("--flash-file a.oas", "a.oas: error"),
    ("--flash-file /dev/null", "an ordinary file"),
    ("--flash-file large", "large: error"),
    ("--flash-speedup 0", "from 1"),
    ("--cut-power -1", "not '-1'"),
    ("--input pin16=1", "'pin16=1'"),
    ("--input pin1=2", "'pin1=2'"),
    ("--pin-waves no/such", "no/such: error"),
])
def test_bad_options(options, cause, tmp_path):
    (tmp_path / "a.oas").write_text("NOP();")
    (tmp_path / "old").write_text("kept")
    with open(tmp_path / "large", "wb") as large:
        large.truncate((1 << 24) + 1)
    done = tool("osecpu-sim", "--model", "vm", "a.oas", *options.split(), cwd=tmp_path)
    assert done.returncode == 125 and cause in done.stderr.decode()
    assert (tmp_path / "old").read_text() == "kept"
