"""The live window, on a virtual X display whose screen is a file."""
import contextlib
import ctypes
import json
import os
import shutil
import struct
import subprocess
import time

import pytest
from programs import call, keep
from tools import BUILD, MODELS, ROOT

pytestmark = [
    pytest.mark.parametrize("model", MODELS),
    pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")) or
                       subprocess.run(["pkg-config", "--exists", "sdl2"]).returncode != 0,
                       reason="needs Xvfb, xdotool and SDL2")]
SIDE, COLOUR = 64, 0x123456
OPEN = call("openWin", 3, COLOUR, SIDE, SIDE)


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Screen:
    def __init__(self, folder, number):
        self.folder = folder
        self.environment = os.environ | {"DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11"}

    def shows(self, colour):
        """Looks at the centre of the screen, which is kept in xwd's format."""
        xwd = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack_from(">20I", xwd)
        centre = header[0] + 12 * header[19] + SIDE // 2 * (header[12] + 4)
        return struct.unpack_from(">I" if header[7] else "<I", xwd, centre)[0] & 0xFFFFFF == colour

    def press(self, *keys):
        subprocess.run(["xdotool", "key", *keys], env=self.environment, check=True, timeout=30)

    def close_window(self):
        """Sends what a window manager would for a click on the close button."""
        window = int(subprocess.check_output(["xdotool", "search", "--class", "osecpu-sim"],
                                             env=self.environment, timeout=30).split()[0])
        x11 = ctypes.CDLL("libX11.so.6")
        x11.XOpenDisplay.restype = ctypes.c_void_p
        display = ctypes.c_void_p(x11.XOpenDisplay(self.environment["DISPLAY"].encode()))
        protocols, delete = (x11.XInternAtom(display, name, 0)
                             for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
        client_message = struct.pack("iLiPLLil", 33, 0, 0, 0, window, protocols, 32, delete)
        x11.XSendEvent(display, ctypes.c_ulong(window), 0, ctypes.c_long(0),
                       client_message.ljust(192, b"\0"))
        x11.XCloseDisplay(display)

    def report(self):
        return json.loads((self.folder / "report").read_text())

    @contextlib.contextmanager
    def run(self, source, model):
        (self.folder / "test.oas").write_text(source)
        command = [BUILD / "bin/osecpu-sim", "--model", model, "test.oas", "--report", "report"]
        with subprocess.Popen(command, cwd=self.folder, env=self.environment) as sim:
            try:
                yield sim
            finally:
                sim.kill()


@pytest.fixture
def screen(tmp_path):
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", f"{SIDE}x{SIDE}x24",
                           "-fbdir", tmp_path, "-nolisten", "tcp", "-noreset", "-nocursor"],
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield Screen(tmp_path, int(server.stdout.readline()))
        finally:
            server.terminate()


KEYS = [
    ("a", 0, [97, 0, 0]), ("A", 0, [65, 0, 0]), ("A", 4, [65 | 1 << 16, 0, 0]),
    ("ctrl+b", 0, [66 | 1 << 17, 0, 0]), ("Return", 0, [10, 0, 0]), ("Escape", 0, [27, 0, 0]),
    ("space", 0, [32, 0, 0]), ("Left", 0, [0x1024, -1, 0]), ("Down", 0, [0x1027, 0, 1]),
    ("Delete", 0, [0x1029, 0, 0]),
]


def test_keys(screen, model):
    source = OPEN + "".join(call("sleep", 1, 1) + call("inkey", 1) + call("inkey", flags) +
                            keep(3 * i, 3 * i + 1, 3 * i + 2)
                            for i, (_, flags, _) in enumerate(KEYS)) + call("exit", 0)
    with screen.run(source, model) as sim:
        wait_for(lambda: screen.shows(COLOUR))
        screen.press(*(key for key, _, _ in KEYS))
        assert sim.wait(30) == 0
    got = [state["value"] for state in screen.report()["registers"].values()]
    assert got[:3 * len(KEYS)] == [value for _, _, wanted in KEYS for value in wanted]


def test_the_window_follows_a_program_that_never_sleeps(screen, model):
    source = OPEN + call("rect", 0, 2, -1, -1) + "LB(0, again); PLIMM(P3F, again);"
    with screen.run(source, model) as sim:
        wait_for(lambda: screen.shows(0x00FF00))
        assert sim.poll() is None


def test_the_window_outlasts_the_program(screen, model):
    with screen.run(OPEN, model) as sim:
        wait_for(lambda: (screen.folder / "report").exists() and screen.shows(COLOUR))
        with pytest.raises(subprocess.TimeoutExpired):
            sim.wait(0.2)
        screen.close_window()
        assert (sim.wait(30), screen.report()["status"]) == (0, "exit")


@pytest.mark.parametrize("rest", ["LB(0, again); PLIMM(P3F, again);", call("sleep", 0, 10**9)],
                         ids=["computing", "sleeping"])
def test_closing_the_window_ends_the_program(rest, screen, model):
    with screen.run(OPEN + rest, model) as sim:
        wait_for(lambda: screen.shows(COLOUR))
        screen.close_window()
        assert (sim.wait(30), screen.report()["exit_code"]) == (1, 1)


def test_the_example_game_is_playable(screen, model):
    with screen.run((ROOT / "docs/examples/bricks.ask").read_text(), model) as sim:
        wait_for(lambda: screen.shows(0x10121C))
        screen.press("Right", "Escape")
        assert sim.wait(30) == 0
    assert screen.report()["registers"]["R05"]["value"] == 4  # the bat's speed
