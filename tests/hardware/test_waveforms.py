"""What the peripherals and the bench's parts put on the wires, as sigrok's decoders read it."""
import subprocess

import pytest
from on_bench import run_main
from pins import history
from tools import MODELS

pytestmark = pytest.mark.parametrize("model", MODELS)

BYTES = [0x00, 0xFF, 0x55, 0xAA, 0x01, 0x80, 0x3C, 0xD2]
ARRAY = f"static const unsigned char bytes[] = {{{', '.join(map(str, BYTES))}}};"


def decoded(done, decoders, annotations):
    lines = subprocess.run(["sigrok-cli", "-I", "vcd", "-i", done.waves, "-P", decoders,
                            "-A", annotations], capture_output=True, text=True, check=True)
    assert lines.stderr == ""
    return [line.split(": ", 1)[1] for line in lines.stdout.splitlines()]


def in_hex(values):
    return [f"{value:02X}" for value in values]


def lengths(done, signal, level):
    """For how many cycles the signal had that level, each time."""
    edges = history(done.waves, signal)[1:]
    return [end - start for (start, held), (end, _) in zip(edges, edges[1:]) if held == level]


@pytest.mark.parametrize("row, baud", [(0, 115200), (3, 3000000)])
def test_uart(row, baud, model, tmp_path):
    (tmp_path / "in").write_bytes(bytes(BYTES))
    tx, rx = 4 * row + 1, 4 * row + 2
    done = run_main(f"""ose_uart_open({row}, {baud});
        for (int i = 0; i < {len(BYTES)}; i++)
          ose_uart_write(&(char){{~ose_uart_get()}}, 1);
        ose_uart_flush();""", model, tmp_path, "--part",
                    f"terminal:tx={tx},rx={rx},baud={baud},in={tmp_path}/in,after=0.2")
    inverted = [byte ^ 0xFF for byte in BYTES]
    for pin, wanted in [(rx, BYTES), (tx, inverted)]:
        assert decoded(done, f"uart:rx=pin{pin}:baudrate={baud}",
                       "uart=rx-data:rx-warnings:rx-break") == in_hex(wanted)
    assert done.stdout == bytes(inverted)


@pytest.mark.parametrize("mode, hertz", [(0, 24e6), (1, 24e6), (2, 24e6), (3, 24e6), (1, 1e6)])
def test_spi(mode, hertz, model, tmp_path):
    done = run_main(f"""{ARRAY} unsigned char back[sizeof bytes];
        ose_pin_write(4, 1);
        ose_spi_open(1, {hertz:.0f}, {mode});
        ose_pin_write(4, 0);
        ose_spi_transfer(bytes, back, sizeof bytes);
        ose_pin_write(4, 1);
        fwrite(back, 1, sizeof back, stdout);""", model, tmp_path, "--part", "wire:from=5,to=6")
    decoder = f"spi:cs=pin4:mosi=pin5:clk=pin7:cpol={mode // 2}:cpha={mode % 2}"
    assert decoded(done, decoder, "spi=mosi-data:warnings") == in_hex(BYTES)
    assert done.stdout == bytes(BYTES)
    pulses = sorted(lengths(done, "pin7", 1 - mode // 2))  # a byte's first may be a cycle longer
    assert pulses[:-len(BYTES)] == [24e6 / hertz] * 7 * len(BYTES)

    # The decoder samples in the cycle of an edge, so it would forgive data that changed just then.
    clock = history(done.waves, "pin7")[1:]
    sampled = {cycle for cycle, level in clock if level == (mode in (0, 3))}
    assert not sampled & {cycle for cycle, _ in history(done.waves, "pin5")}


@pytest.mark.parametrize("mode", [0, 3])
def test_the_spi_memory(mode, model, tmp_path):
    helper = """static unsigned char back[8];
        static void command(const char *bytes, size_t size) {
          ose_pin_write(0, 0);
          ose_spi_transfer(bytes, back, size);
          ose_pin_write(0, 1);
        }"""
    done = run_main(rf"""ose_pin_write(0, 1);
        ose_spi_open(0, 24000000, {mode});
        command("\x06", 1);
        command("\x02\x00\x12\x34xyz", 7);
        do command("\x05\x00", 2); while (back[1] & 1);
        command("\x03\x00\x12\x34....", 8);
        fwrite(back + 4, 1, 4, stdout);""", model, tmp_path, "--part",
                    f"w25q:cs=0,mosi=1,miso=2,sck=3,file={tmp_path}/a,b", before=helper)
    lines = decoded(done, f"spi:cs=pin0:mosi=pin1:miso=pin2:clk=pin3:cpol={mode // 2}:"
                    f"cpha={mode % 2},spiflash", "spiflash=pp:read:warning")
    assert [line for line in lines if "addr" in line] == [
        "Page program (addr 0x001234, 3 bytes): 78 79 7a",
        "Read data (addr 0x001234, 4 bytes): 78 79 7a ff"]
    assert done.stdout == b"xyz\xFF"
    assert (tmp_path / "a,b").read_bytes().rstrip(b"\xFF") == b"\xFF" * 0x1234 + b"xyz"


@pytest.mark.parametrize("stretch", [0, 1000])
def test_i2c(stretch, model, tmp_path):
    done = run_main(r"""struct ose_i2c bus;
        unsigned char back[2];
        ose_i2c_open(&bus, 8, 9, 400000);
        int present = ose_i2c_transfer(&bus, 0x76, "\xD0", 1, back, 2);
        int absent = ose_i2c_transfer(&bus, 0x50, "", 1, NULL, 0);
        printf("%d %X %d", present, back[0], absent);""", model, tmp_path,
                    "--part", f"bme280:scl=8,sda=9,stretch={stretch}c")
    assert (done.stdout, done.stderr) == (b"0 60 -1", b"")
    lines = decoded(done, "i2c:scl=pin8:sda=pin9", "i2c=addr-data:warnings")
    assert ", ".join(line for line in lines if line not in ("Read", "Write")) == (
        "Start, Address write: 76, ACK, Data write: D0, ACK, Start repeat, Address read: 76, ACK, "
        "Data read: 60, ACK, Data read: 00, NACK, Stop, Start, Address write: 50, NACK, Stop")
    lows, highs = lengths(done, "pin8", 0), lengths(done, "pin8", 1)
    assert lows.count(1000) == (4 if stretch else 0)
    if model == "rtl":  # the vm's loops take other times
        periods = sorted(map(sum, zip(lows, highs)))
        assert min(lows) >= 1.3 * 48 and min(highs) >= 0.6 * 48  # the least times of fast mode
        assert 120 <= periods[0] and periods[len(periods) // 2] <= 130


def test_pwm(model, tmp_path):
    done = run_main("""ose_pwm.divider = 2, ose_pwm.period = 200;
        ose_pwm.duty[0] = 50, ose_pwm.duty[1] = 199, ose_pwm.duty[2] = 0, ose_pwm.duty[3] = 200;
        ose_pwm.pins = 0x1E1;
        for (ose_timer = 0; ose_timer < 100;) {}
        ose_pwm.duty[0] = 120;
        while (ose_timer < 200) {}""", model, tmp_path)

    def shares(pin):
        lines = decoded(done, f"pwm:data=pin{pin}", "pwm=duty-cycle")
        return [round(float(line.rstrip("%")), 1) for line in lines]

    assert shares(0)[:5] == [25] * 5 and shares(0)[-5:] == [60] * 5
    assert set(shares(5)) == {99.5}
    assert set(decoded(done, "pwm:data=pin5", "pwm=period")) == {"12.5 μs"}
    assert all(150 <= length <= 360 for length in lengths(done, "pin0", 1))
    assert history(done.waves, "pin8") == history(done.waves, "pin0")
    assert [[level for _, level in history(done.waves, f"pin{pin}")] for pin in (6, 7)] == [
        [0], [0, 1]]
