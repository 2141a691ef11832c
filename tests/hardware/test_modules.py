"""Each built-in device, cycle by cycle, on the portable RTL and on the iCE40's."""
import random
from itertools import pairwise

import pytest
from device_bench import MICROSECOND, MILLISECOND, Bench, compile_bench

OUTPUTS, DRIVES, LEDS, TIMER = 1, 2, 3, 8
ENABLED, PENDING, MASKED, RISING, FALLING, SEEN = 12, 13, 14, 16, 17, 18
TIMER0, TIMER1, WATCHDOG = 20, 21, 22
UART, STATUS, UART_CONTROL, SPI, SPI_CONTROL = 24, 25, 26, 28, 29
PWM_PINS, DIVIDER, PERIOD, DUTY = 32, 33, 34, 36
RECEIVED, ROOM, SENT, OVERRUN, EMPTY, BUSY = 1, 2, 4, 8, 0x100, 0x100
SETTINGS = {OUTPUTS: 0xFF, DRIVES: 0xFF, LEDS: 0xFF, 4 + OUTPUTS: 0xFF, 4 + DRIVES: 0xFF,
            ENABLED: 0x7F, MASKED: 1, RISING: 0xFFFFF, FALLING: 0xFFFFF, WATCHDOG: 0xFFFF,
            UART_CONTROL: 0x70FFFFF, SPI_CONTROL: 0x30F00FF, PWM_PINS: 0xFFFF, DIVIDER: 0xFF,
            PERIOD: 0xFFF, 35: 0} | {DUTY + n: 0xFFF for n in range(4)}


@pytest.fixture(scope="module", params=["portable", "ice40"])
def compiled(request, tmp_path_factory):
    return compile_bench(tmp_path_factory.mktemp("devices") / "bench", request.param)


@pytest.fixture
def bench(compiled, tmp_path):
    return Bench(compiled, tmp_path)


def gaps(cycles):
    return [later - earlier for earlier, later in pairwise(cycles)]


def test_settings_start_at_zero_and_keep_each_byte_apart(bench):
    choose, held, wanted = random.Random(1), dict.fromkeys(SETTINGS, 0), []
    for _ in range(20):
        for address in SETTINGS:
            bench.read(address)
            wanted.append(held[address])
        for address in choose.sample(list(SETTINGS), len(SETTINGS)):
            lanes, value = choose.choice([1, 2, 4, 8, 3, 12, 15]), choose.getrandbits(32)
            bench.write(address, value, lanes)
            bits = sum(0xFF << 8 * n for n in range(4) if lanes >> n & 1) & SETTINGS[address]
            held[address] = held[address] & ~bits | value & bits
    assert bench.run() == wanted


def test_the_lowest_source_goes_first_and_taking_it_clears_an_event(bench):
    bench.write(RISING, 1)
    bench.write(TIMER0, 900)
    bench.write(TIMER1, 900)
    bench.write(UART_CONTROL, 1 << 25)
    bench.wait(MILLISECOND)
    bench.outside, bench.levels = 1, 3
    bench.wait(9)
    bench.read(PENDING)
    bench.write(MASKED, 1)
    masked = bench.write(ENABLED, 0x7F) + 3
    bench.wait(9)
    bench.write(MASKED, 0)
    for enabled in 0x7F, 0x7F, 0x7F, 0x77, 0x67, 0x47, 0x47:
        bench.wait(5)
        bench.wait(1, taken=1)
        bench.write(ENABLED, enabled)
    bench.read(PENDING)
    bench.levels = 0
    bench.write(PENDING, 0x7F)
    bench.read(PENDING)
    assert bench.run() == [0x7F, 0x38, 0x10]
    assert [source for _, source in bench.changes("source")] == [7, 0, 1, 2, 3, 4, 5, 6, 7]
    assert (bench.at("wakes", masked), bench.at("interrupt", masked)) == (1, 0)
    assert [level for _, level in bench.changes("interrupt")] == [0, 1, 0]


def test_each_chosen_edge_interrupts_through_four_registers(bench):
    bench.write(ENABLED, 1)
    bench.write(RISING, 0x55555)
    bench.write(FALLING, 0x33333)
    bench.wait(4)
    due, wanted = [], []
    for pin in range(20):
        for level, chosen in (1, 0x55555), (0, 0x33333):
            bench.outside = level << pin
            due += [bench.now + 4] * (chosen >> pin & 1)
            bench.wait(6)
            bench.write(SEEN, 0xFFFFF, lanes=15 & ~(1 << pin // 8))
            bench.read(SEEN)
            wanted.append(chosen & 1 << pin)
            bench.write(SEEN, 1 << pin)
            bench.write(PENDING, 1)
            bench.wait(4)
    assert bench.run() == wanted and bench.rises("interrupt") == due


@pytest.mark.parametrize("timer, period", [(0, 1), (1, 2), (0, 3), (1, 257)])
def test_a_timer_never_drifts_and_zero_stops_it(timer, period, bench):
    bench.write(ENABLED, 2 << timer)
    start = bench.write(TIMER0 + timer, period)
    for _ in range(period * 10 // 16 + 1):
        bench.write(TIMER, 0)
        for _ in range(32):
            bench.wait(1, taken=1)
            bench.wait(2)
    stop = bench.write(TIMER0 + timer, 0)
    bench.wait(2 * period * MICROSECOND + 20, taken=1)
    bench.read(TIMER0 + timer)
    assert bench.run() == ["unreadable"]
    events = bench.rises("interrupt")
    assert (period - 1) * MICROSECOND <= events[0] - start <= period * MICROSECOND + 8
    assert len(events) >= 10 and set(gaps(events)) == {period * MICROSECOND}
    assert events[-1] < stop + 3


@pytest.mark.parametrize("bit", [8, 16, 24, 31])
def test_a_timer_has_every_byte(bit, bench):
    bench.write(ENABLED, 2)
    bench.write(TIMER0, 1 << bit, lanes=1 << bit // 8)
    bench.write(TIMER0, 0x02020202, lanes=1)
    bench.wait(200)
    cleared = bench.write(TIMER0, 0, lanes=1 << bit // 8)
    bench.wait(30)
    bench.run()
    assert [cycle > cleared for cycle in bench.rises("interrupt")] == [True]


def test_the_tick_and_the_stopwatch(bench):
    bench.write(ENABLED, 0x40)
    for phase in range(MICROSECOND):
        bench.write(TIMER, 99)
        bench.wait(MILLISECOND // 2 + phase, taken=1)
        bench.read(TIMER)
    assert set(bench.run()) <= {499, 500}
    assert gaps(bench.rises("interrupt")) == [MILLISECOND] * 2


def test_the_watchdog_bites_only_when_it_is_left(bench):
    bench.write(WATCHDOG, 256)
    bench.wait(MILLISECOND + 9)
    bench.read(WATCHDOG)
    for milliseconds in 1, 1, 0, 2:
        fed = bench.write(WATCHDOG, milliseconds)
        bench.wait(MILLISECOND * (1 if milliseconds else 2) - 1)
    bench.wait(3 * MILLISECOND)
    assert bench.run() == [255]
    (bite,) = bench.rises("bites")
    assert 2 * MILLISECOND <= bite - fed <= 3 * MILLISECOND + 1


def frame(byte, stop=1):
    return [0, *(byte >> n & 1 for n in range(8)), stop]


def send(bench, pin, bits, cycles):
    for n, bit in enumerate(bits):
        bench.outside = bit << pin
        bench.wait(round((n + 1) * cycles) - round(n * cycles))


@pytest.mark.parametrize("row, divider", [(0, 8), (1, 9), (2, 16), (3, 417)])
def test_the_uart_sends_exact_bits_with_no_gaps(row, divider, bench):
    bench.write(UART_CONTROL, divider | 1 << 16 + row | 1 << 26)
    text = [0x55, 0, 0xFF, 0x93]
    for byte in text:
        bench.write(UART, byte)
    bench.write(UART, 0x7777, lanes=2)
    bench.write(ENABLED, 0x10)
    bench.read(STATUS)
    bench.wait(43 * divider)
    assert bench.run() == [ROOM]
    pin = f"pin{4 * row + 1}"
    start = bench.changes(pin)[2][0]
    for offset in 0, divider - 1:
        assert [bench.at(pin, start + n * divider + offset) for n in range(41)] == \
            [bit for byte in text for bit in frame(byte)] + [1]
    assert bench.at("drives", start) == 2 << 4 * row
    assert 0 <= bench.rises("interrupt")[0] - start - 40 * divider <= 3


@pytest.mark.parametrize("row, divider, error",
                         [(0, 8, 1), (1, 33, 1.035), (2, 33, 0.965), (3, 9, 1)])
def test_the_uart_receives_bytes_and_ignores_noise(row, divider, error, bench):
    pin, cycles = 4 * row + 2, divider * error
    bench.write(UART_CONTROL, divider | 1 << 16 + row)
    send(bench, pin, [1, 1, 0] + [1] * 30, divider / 4)
    send(bench, pin, frame(0x12, stop=0) + [0] * 15 + [1], cycles)
    send(bench, pin, frame(0xA5) + frame(0) + frame(0xFF) + [1, 1], cycles)
    bench.read(UART, lanes=2)
    for address in STATUS, UART, UART, UART, UART, STATUS:
        bench.read(address)
    assert bench.run() == [0xA5, RECEIVED | ROOM | SENT, 0xA5, 0, 0xFF, EMPTY, ROOM | SENT]


def test_a_byte_that_arrives_during_a_read_is_not_lost(bench):
    bench.write(UART_CONTROL, 8 | 1 << 16)
    for byte in range(8):
        send(bench, 2, [1] + frame(byte)[:-1], 8)
        bench.outside = 4
        bench.wait(byte + 1)
        bench.write(UART, byte)
        for _ in range(6):
            bench.read(UART)
    assert [value for value in bench.run() if value != EMPTY] == list(range(8))


def test_the_queues_fill_at_once_and_say_what_they_lose(bench):
    bench.write(UART_CONTROL, 8 | 1 << 16)
    for byte in range(256):
        bench.write(UART, byte)
    bench.read(STATUS)
    for _ in range(9):
        bench.write(UART, 0xEE)
    bench.read(STATUS)
    bench.write(STATUS, OVERRUN)
    send(bench, 2, [1] + [bit for byte in range(257) for bit in frame(byte)] + [1] * 50, 8)
    bench.read(STATUS)
    send(bench, 2, frame(0xEE) + [1], 8)
    bench.read(STATUS)
    for _ in range(258):
        bench.read(UART)
    fits, full, kept, lost, *received = bench.run()
    assert (fits & OVERRUN, full) == (0, OVERRUN)
    assert (kept, lost) == (RECEIVED | ROOM | SENT, RECEIVED | ROOM | SENT | OVERRUN)
    assert received == [*range(256), 0, EMPTY]
    start = bench.changes("pin1")[2][0]
    assert [bench.at("pin1", start + 8 * n) for n in range(2560)] == \
        [bit for byte in range(256) for bit in frame(byte)]


@pytest.mark.parametrize("mode, divider", [(0, 0), (1, 0), (2, 0), (3, 0), (0, 255), (3, 2)])
def test_spi(mode, divider, bench):
    row, half = mode, divider + 1
    bench.write(SPI_CONTROL, divider | 1 << 16 + row | mode << 24)
    start = bench.write(SPI, 0xB4)
    bench.write(SPI, 0xFF)
    bench.read(SPI)
    for n in range(8):  # each answer is right only at the end of its bit
        bit = 0x69 >> 7 - n & 1
        for level, until in (1 - bit, 2 * half * (n + 1)), (bit, 2 * half * (n + 1) + 1):
            bench.outside = level << 4 * row + 2
            bench.wait(max(start + until - bench.now, 0))
    bench.read(SPI)
    during, after = bench.run()
    assert during & BUSY and after == 0x69
    clock = [cycle for cycle, _ in bench.changes(f"pin{4 * row + 3}") if cycle >= start]
    assert len(clock) == 16 and set(gaps(clock[1:])) == {half}
    assert bench.at(f"pin{4 * row + 3}", bench.now) == mode >> 1
    for early in 0, 1:
        assert [bench.at(f"pin{4 * row + 1}", cycle - early) for cycle in clock[mode & 1::2]] == \
            [1, 0, 1, 1, 0, 1, 0, 0]
    assert bench.at("drives", start) == 10 << 4 * row


def pulses(bench, pin):
    return gaps([cycle for cycle, _ in bench.changes(pin)[1:]])[::2]


@pytest.mark.parametrize("divider, period", [(0, 2), (4, 10), (0, 4095), (255, 3)])
def test_pwm(divider, period, bench):
    bench.write(DIVIDER, divider)
    bench.write(PERIOD, period)
    for channel, duty in enumerate([0, 1, period - 1, period]):
        bench.write(DUTY + channel, duty)
    bench.write(OUTPUTS, 0xFF)
    bench.write(PWM_PINS, 0x8421)
    step = divider + 1
    bench.wait(3 * period * step + 9)
    bench.run()
    assert (bench.rises("pin0"), len(bench.changes("pin15"))) == ([], 2)
    assert set(pulses(bench, "pin5")) == {step}
    assert pulses(bench, "pin10")[-1] == (period - 1) * step
    assert set(gaps(bench.rises("pin5"))) == {period * step}


def test_a_new_duty_never_splits_or_skips_a_pulse(bench):
    bench.write(PERIOD, 20)
    bench.write(DUTY, 5)
    bench.write(PWM_PINS, 1)
    for n in range(42):
        bench.wait(20 + n % 2 * 20)
        bench.write(DUTY, 5 + n % 2 * 10)
    stopped = bench.write(PERIOD, 0)
    bench.wait(60)
    bench.run()
    falls = [cycle for cycle, level in bench.changes("pin0")[1:] if not level]
    assert set(gaps(falls)) == {20} and falls[-1] < stopped + 22 and not bench.at("pin0", bench.now)
    assert {5, 15} < set(pulses(bench, "pin0")) <= set(range(5, 16))


def test_floating_lets_go_of_every_pin_and_interrupt(bench):
    for address, value in (DRIVES, 1), (UART_CONTROL, 0x2020008), (SPI_CONTROL, 0x40000), \
                          (PWM_PINS, 0x1000), (ENABLED, 0x10), (LEDS, 5):
        bench.write(address, value)
    bench.wait(9)
    bench.floating, before = 1, bench.now
    bench.write(DRIVES, 0xFF)
    bench.read(LEDS)
    assert bench.run() == [5]
    assert (bench.at("drives", before), bench.at("interrupt", before)) == (0x1A21, 1)
    assert bench.changes("drives")[-1] == (before + 1, 0) and not bench.at("interrupt", bench.now)


@pytest.mark.parametrize("bit, words", enumerate([
    range(16, 19), [TIMER0], [TIMER1], [WATCHDOG], range(24, 27), range(28, 30), range(32, 40)]))
def test_just_the_device_that_is_left_out_is_absent(bit, words, tmp_path):
    bench = Bench(compile_bench(tmp_path / "bench", without=1 << bit), tmp_path)
    addresses = sorted({*SETTINGS, *words, TIMER, TIMER0, TIMER1})
    for address in addresses:
        bench.read(address)
    assert [at for at, value in zip(addresses, bench.run()) if value == "absent"] == list(words)
