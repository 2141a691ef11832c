"""libosecpu, linked as a user links it."""
import os
import shlex
import subprocess
import sys

import pytest
from tools import BUILD, ROOT, tool

STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic"]


def build(folder, *words):
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "osecpu"], text=True,
                                    env=os.environ | {"PKG_CONFIG_PATH": f"{BUILD}/lib/pkgconfig"})
    subprocess.run([*words, *STRICT, *shlex.split(flags), "-o", folder / "user"], check=True)
    return folder / "user"


def test_the_library_does_what_its_header_says(tmp_path):
    tool("osecpu-as", ROOT / "docs/examples/hello.oas", "-o", tmp_path / "hello.hex")
    user = build(tmp_path, "cc", "-fsanitize=leak", ROOT / "tests/tooling/embed/test_library.c",
                 "-lcmocka")
    done = subprocess.run([user], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    assert [line for line in (done.stdout + done.stderr).splitlines() if line[0] != "["] == []


@pytest.mark.parametrize("compiler", ["cc -std=c99", "c++ -std=c++11 -xc++"])
def test_the_example_is_c_and_cxx(compiler, tmp_path):
    user = build(tmp_path, *compiler.split(), ROOT / "sim/embed/example/example.c")
    assert subprocess.check_output([user]) == b"42\nexit 0, with R00 = 42\n"


def test_the_keypad_is_scanned(tmp_path):
    user = build(tmp_path, "cc", "-std=c99", BUILD / "share/osecpu/embed/keypad.c")
    assert subprocess.check_output([user]) == b"the key joins the pins 0x24\n"


def test_only_the_headers_functions_are_exported():
    symbols = subprocess.check_output(["nm", "-Dj", "--defined-only", BUILD / "lib/libosecpu.so"])
    header = (BUILD / "include/osecpu_sim.h").read_bytes()
    assert b"osecpu_run" in symbols.split()
    assert [name for name in symbols.split() if name + b"(" not in header] == []


def test_it_finds_its_headers_after_a_relative_dlopen_and_a_change_of_folder():
    script = """if True:
        from ctypes import CDLL, c_bool, c_size_t, c_void_p
        import os
        library = CDLL("lib/libosecpu.so.0")
        library.osecpu_new.restype, library.osecpu_load.restype = c_void_p, c_bool
        os.chdir("/")
        cpu = c_void_p(library.osecpu_new(0))
        assert library.osecpu_load(cpu, b"a.oas", b"PRINT_DEC(R00);", c_size_t(15))"""
    subprocess.run([sys.executable, "-c", script], cwd=BUILD, check=True)
