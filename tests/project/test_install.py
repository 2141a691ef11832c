"""An installation, used from another folder. With DEB set, it is the one in that package."""
import json
import os
import re
import shlex
import subprocess
import tempfile
import zipfile

import pytest
from boards import wait_for
from editor import editor_in
from making import CELLS, HELLO, make
from tools import BUILD, NO_CACHE, ROOT

TOOLS = sorted(path.stem for path in ROOT.glob("host/tools/*.c"))
DEB = os.environ.get("DEB")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """It is moved after the installation, so nothing can depend on where it was put."""
    folder = tmp_path_factory.mktemp("installed")
    if DEB:
        subprocess.run(["dpkg-deb", "--extract", ROOT / DEB, folder / "root"], check=True)
    else:
        assert make("install", f"DESTDIR={folder / 'root'}", "PREFIX=/usr").returncode == 0
    return (folder / "root/usr").rename(folder / "it's my prefix")


@pytest.fixture
def shell(prefix, tmp_path):
    def run(script):
        paths = {"PATH": f"{prefix}/bin:/usr/bin:/bin", "PREFIX": str(prefix),
                 "EXAMPLES": f"{prefix}/share/doc/osecpu/examples"}
        done = subprocess.run(["bash", "-c", script], cwd=tmp_path, env=paths | NO_CACHE,
                              timeout=120, stdin=subprocess.DEVNULL, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout
    return run


def test_the_tools_assemble_compile_simulate_and_load(prefix, shell, tmp_path):
    (tmp_path / "app.c").write_text('#include <stdio.h>\nint main(void) { puts("from C"); }')
    shell('osecpu-as "$EXAMPLES/hello.oas" -o hello.bin && osecpu-cc app.c -o app.bin')
    for model in "rtl", "vm", "systemc":
        assert shell(f"osecpu-sim --model {model} hello.bin") == HELLO
    assert shell("osecpu-sim app.c") == b"from C\n"
    with subprocess.Popen([prefix / "bin/osecpu-sim", "--pty", tmp_path / "board"]) as board:
        try:
            wait_for((tmp_path / "board").exists)
            assert shell("osecpu-load app.bin board") == b"from C\n"
        finally:
            board.kill()


def test_a_new_project_builds_fails_its_test_and_debugs(prefix, shell, tmp_path):
    folder = tmp_path / "my project"
    assert b"passed" in shell('osecpu-new "my project" && make -s -C "my project" all test')
    assert (folder / ".clangd").exists() and (folder / ".gitignore").exists()
    setting = json.loads((folder / ".vscode/launch.json").read_text())["configurations"][0]
    setting["program"] = setting["program"].replace("${workspaceFolder}", str(folder))
    with zipfile.ZipFile(prefix / "share/osecpu/osecpu.vsix") as extension:
        manifest = json.loads(extension.read("extension/package.json"))
    adapter = prefix / "bin" / manifest["contributes"]["debuggers"][0]["runtime"]
    with editor_in(tmp_path, adapter) as editor:
        editor.ask("launch", **setting)
        editor.break_at(folder / "average.c", 8)
        assert editor.go("configurationDone") == ("breakpoint", "average_add", 8)
    said = shell("""cd "my project" && sed -i 's/% WINDOW/% 5/' average.c && ! make test 2>&1 &&
                    ! osecpu-new . 2>&1 && grep -c '% 5' average.c""")
    assert re.search(rb"average.c:4: trap: PTR_RANGE_OVER.*File exists\n1\n$", said, re.S)


def test_the_library_builds_through_pkg_config_and_finds_the_tools(prefix, shell, tmp_path):
    (tmp_path / "app.c").write_text("int main(void) { return 0; }")
    (tmp_path / "my prefix").symlink_to(prefix)
    flags = shell('PKG_CONFIG_PATH="$PWD/my prefix/lib/pkgconfig" pkg-config --cflags --libs '
                  + ('--define-prefix ' if DEB else '') + "osecpu")
    shell('cc "$PREFIX/share/osecpu/embed/example.c" ' + shlex.join(shlex.split(flags.decode())))
    example = ('LD_LIBRARY_PATH="$PREFIX/lib" ' if DEB else "") + "./a.out"
    assert shell(example).startswith(b"42\n") and shell(f"{example} app.c").startswith(b"exit 0")


def test_nothing_leads_back_to_the_build(prefix, shell, tmp_path):
    for path in (path for path in prefix.rglob("*") if not path.is_dir()):
        assert prefix in path.resolve(strict=True).parents
        data = path.read_bytes()
        if data.startswith((b"\x7fELF", b"!<arch>")):
            subprocess.run(["strip", "--strip-debug", path, "-o", tmp_path / "bare"], check=True)
            data = (tmp_path / "bare").read_bytes()
        assert not re.search(rb"%s/(build|host|rtl)" % re.escape(bytes(ROOT)), data), path
        assert path.stat().st_mode & 0o777 == (0o755 if path.parent.name == "bin" else 0o644)


@pytest.mark.parametrize("name", TOOLS)
def test_a_man_page_renders_with_every_option(name, shell):
    page = shell(f'zcat -f "$PREFIX"/share/man/man1/{name}.1* | groff -man -ww -Tascii -P-cbou '
                 "-rLL=500n").decode()
    options = re.findall(r"--[a-z-]+", shell(f"{name} --help-all").decode())
    headings = ["SYNOPSIS", "DESCRIPTION", "OPTIONS", "EXIT STATUS", "EXAMPLES", "SEE ALSO"]
    assert [word for word in [*options, *headings] if word not in page] == []
    assert set(re.findall(r"--[a-z-]+", page)) - set(options) == set()


@pytest.mark.parametrize("line, offers", [
    ("osecpu-sim --hea", "--headless"),
    ("osecpu-sim --sk", "--skew="),
    ("osecpu-sim --model ", "rtl vm systemc"),
    ("osecpu-sim --mode f", "fast"),
    ("osecpu-sim --seed ", ""),
    ("osecpu-as --format = h", "hex"),
    ("osecpu-as -I a", "a folder"),
    ("osecpu-cc -o a", "a folder app.oas"),
    ("osecpu-load ap", "app.oas"),
    ("osecpu-load app.oas -- --hea", ""),
])
def test_bash_completes(line, offers, shell, tmp_path):
    (tmp_path / "a folder").mkdir()
    (tmp_path / "app.oas").touch()
    name, words, typed = line.split()[0], shlex.join(line.split(" ")), line.replace(" = ", "=")
    found = shell(f"""source /usr/share/bash-completion/bash_completion
        source "$PREFIX/share/bash-completion/completions/{name}" && complete -p {name} >/dev/null
        COMP_WORDS=({words}) COMP_CWORD={line.count(" ")}
        COMP_LINE='{typed}' COMP_POINT={len(typed)}
        _osecpu {name} 2>/dev/null; echo "${{COMPREPLY[@]}}" """)
    assert sorted(found.decode().split()) == sorted(offers.split())


@pytest.mark.parametrize("memories", ["portable", "ice40"])
def test_the_core_file_lists_a_whole_design(memories, prefix, shell):
    rtl = prefix / "share/osecpu/rtl"
    listed = re.findall(r"\w+/osecpu_\w+\.vh?", (rtl / "osecpu.core").read_text())
    assert sorted(listed) == sorted(str(path.relative_to(rtl)) for path in rtl.glob("*/*"))
    files = [name for name in listed if re.match(f"(core|soc|sim|{memories})/.*v$", name)]
    cells = f"-DNO_ICE40_DEFAULT_ASSIGNMENTS {CELLS}" if memories == "ice40" else ""
    shell(f'cd "$PREFIX/share/osecpu/rtl" && iverilog -g2012 -tnull -Icore -Isoc '
          f'-s osecpu_testbench {cells} {" ".join(files)}')


def test_the_udev_rule_covers_the_boards_that_the_loader_knows(prefix):
    rules = (prefix / "lib/udev/rules.d/70-osecpu.rules").read_text()
    known = [re.search(r"USB_ID +:= (\w+):(\w+)", path.read_text()).groups()
             for path in sorted(ROOT.glob("fpga/*/board.mk"))]
    opened = re.findall(r'Vendor}=="(\w+)", \w+{idProduct}=="(\w+)".*uaccess.*IGNORE', rules)
    assert opened == known != [] and "MODE" not in rules


def test_an_upgrade_and_an_uninstall_remove_only_what_was_installed(tmp_path):
    home, prefix = tmp_path / "a home", tmp_path / "a home/my tools"
    mine = [prefix / "bin/osecpu-mine", prefix / "share/osecpu/include/mine.h"]
    old, listed = prefix / "share/osecpu/rtl/old one.v", prefix / "share/osecpu/installed-files"
    for path in *mine, old:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    listed.write_text(f"{old.relative_to(prefix)}\n")
    with tempfile.NamedTemporaryFile(dir=BUILD / "bin", prefix="osecpu-") as stray:
        assert make("install", "PREFIX=~/my tools", HOME=str(home)).returncode == 0
    assert (prefix / "bin/osecpu-sim").exists() and not old.exists()
    assert not (prefix / "bin" / os.path.basename(stray.name)).exists()
    assert make("uninstall", f"PREFIX={prefix}").returncode == 0
    assert sorted(path for path in prefix.rglob("*") if not path.is_dir()) == mine
    assert b"nothing is installed" in make("uninstall", f"PREFIX={prefix}").stderr
