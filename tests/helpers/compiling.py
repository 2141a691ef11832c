"""Builds C for the core, and for the host as the reference."""
import os
import subprocess

from tools import BUILD, tool

LEVELS = ["-O0", "-O2"]
HEADERS = "assert osecpu osecpu_board osecpu_threads setjmp stdio stdlib string".split()
WITH_TOOLS = os.environ | {"PATH": f"{BUILD}/bin:{os.environ['PATH']}", "MAKEFLAGS": ""}


def cc(folder, *arguments, **options):
    return tool("osecpu-cc", *arguments, cwd=folder, **options)


def write(folder, files):
    """Writes each text under its name, and returns the names."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return list(files)


def build(folder, source, *options):
    """`source` is a path, or the text of main.c. Returns the image's path."""
    if isinstance(source, str):
        (folder / "main.c").write_text(source)
        source = folder / "main.c"
    done = tool("osecpu-cc", *options, source, "-o", folder / "app.bin")
    assert done.returncode == 0, done.stderr.decode()
    return folder / "app.bin"


def linked(folder, *arguments):
    done = cc(folder, *arguments, "-o", "app.bin")
    assert done.returncode == 0, done.stderr.decode()
    return folder / "app.bin"


def firmware(folder, main, *options, **others):
    """Each of the others is the text of a compartment of its name. All get the usual headers."""
    words = [word for name in HEADERS for word in ("-include", f"{name}.h")]
    words += write(folder, {"main.c": main})
    for name, text in others.items():
        words += [f"-fcompartment={name}", *write(folder, {f"{name}.c": text})]
    return linked(folder, *words, *options)


def run_on_host(folder, *sources_and_options):
    """With 32-bit pointers, and floats rounded as the core rounds them."""
    subprocess.run(["gcc", "-m32", "-msse2", "-mfpmath=sse", "-w", "-fno-builtin",
                    *sources_and_options, "-o", folder / "host", "-lm"], check=True)
    return subprocess.run([folder / "host"], capture_output=True, timeout=20)
