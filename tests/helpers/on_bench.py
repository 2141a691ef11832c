"""Runs C on the simulator's bench."""
from tools import simulate

HEADERS = "".join(f"#include <{name}.h>\n" for name in ["osecpu", "osecpu_board", "stdio"])


def run_main(body, model, folder, *options, before="", **run_options):
    """The result also has `waves`, the path of the pins' waves."""
    source, waves = folder / "test.c", folder / "pins.vcd"
    source.write_text(f"{HEADERS}{before}\nint main(void) {{\n{body}\n}}\n")
    done = simulate(source, model, "--timeout", 60, "--pin-waves", waves, *options, **run_options)
    assert done.returncode != 125, done.stderr.decode()
    done.waves = waves
    return done
