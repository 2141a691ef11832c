"""osecpu-cc does not compile again what has not changed, and never gives an old result."""
import os
import resource
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from compiling import cc, write
from tools import BUILD, simulate

FILES = {"main.c": '#include "value.h"\nint other(void);\nint main() { return VALUE + other(); }\n',
         "other.c": "int other(void) { int unused; return 1; }\n",
         "second/value.h": "#define VALUE 2\n"}
USUAL = "-Wall", "-Ifirst", "-Isecond", "main.c", "other.c"


class Project:
    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache/osecpu"
        self.environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache"),
                                         "OSECPU_CACHE": ""}
        write(folder, FILES)

    def build(self, *words, output="app.bin", variables={}, **options):
        """The messages and the output."""
        done = cc(self.folder, *(words or USUAL), "-o", output, env=self.environment | variables,
                  **options)
        assert done.returncode == 0, done.stderr.decode()
        return done.stderr, (self.folder / output).read_bytes()

    def afresh(self, *words):
        return self.build(*words, variables={"OSECPU_CACHE": "off"})

    def entries(self):
        """Whatever is compiled is written to a new file."""
        return {(path.name, path.stat().st_ino) for path in self.cache.iterdir()}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_only_what_has_changed_is_compiled(project):
    wanted = project.afresh()
    assert b"unused variable" in wanted[0] and not project.cache.exists()
    assert project.build() == wanted
    first = project.entries()
    assert len(first) == 3 and project.build() == wanted and project.entries() == first
    write(project.folder, {"second/value.h": "#define VALUE 3\n"})
    assert project.build()[0] == wanted[0]
    assert len(project.entries() - first) == 2  # main.c, and the program
    assert simulate(project.folder / "app.bin", "vm").returncode == 4


def test_the_simulator_compiles_once(project):
    write(project.folder, {"a.c": "int main() { return 7; }"})
    seen = []
    for _ in range(2):
        assert simulate(project.folder / "a.c", "vm", env=project.environment).returncode == 7
        seen.append(project.entries())
    assert len(seen[0]) == 2 and seen[0] == seen[1]


INLINE = "static inline int get(volatile int *p) { return *p; }\n#define VALUE get(0)\n"
OPTIONAL = '#if __has_include("more.h")\n#define VALUE 5\n#else\n#define VALUE 6\n#endif\n'


@pytest.mark.parametrize("before, after, words", [
    ({}, {"other.c": FILES["other.c"].replace("1", "2")}, []),
    ({}, {"other.c": FILES["other.c"] + "// a comment\n"}, []),
    ({}, {"first/value.h": "#define VALUE 9\n"}, []),
    ({"second/value.h": OPTIONAL}, {"second/more.h": ""}, []),
    ({"second/value.h": INLINE + "// a"}, {"second/value.h": INLINE + "// b"}, []),
    ({"second/value.h": INLINE + "// a"}, {"second/value.h": INLINE + "// b"},
     ["-isystem", "second"]),
    ({"second/value.h": INLINE + "// a"}, {"second/value.h": INLINE + "// b"},
     ["-isystem", "second", "-P"]),
    ({"forced.h": "#define other other1\n"}, {"forced.h": "#define other other2\n"},
     ["-imacros", "forced.h"]),
    ({"options": "-O0"}, {"options": "-O2"}, ["@options"]),
    ({"options": ""}, {"options": "--strip"}, ["@options"]),
    ({"options": ""}, {"options": "-s"}, ["-Wl,@options"]),
    ({"part.oas": "LB(1, f); NOP();", "main.c": "void f(void); int main() { f(); }"},
     {"part.oas": "LB(1, f); NOP(); NOP();"}, ["part.oas"]),
])
def test_a_change_is_seen_though_the_time_stays(before, after, words, project):
    write(project.folder, before)
    old = project.build(*words, *USUAL)
    for name in after:
        stamp = (project.folder / (name if name in FILES | before else "main.c")).stat()
        write(project.folder, {name: after[name]})
        os.utime(project.folder / name, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert old != project.build(*words, *USUAL) == project.afresh(*words, *USUAL)


def test_the_environment_can_choose_a_header(project):
    write(project.folder, {"first/value.h": "#define VALUE 9\n"})
    for folder, status in ("first", 10), ("second", 3):
        project.build("main.c", "other.c", variables={"CPATH": folder})
        assert simulate(project.folder / "app.bin", "vm").returncode == status


def test_a_header_that_is_a_pipe_is_read_once(project):
    for value in 4, 5:
        write(project.folder, {"a.c": '#include "/dev/stdin"\nint main() { return VALUE; }'})
        project.build("a.c", stdin=b"#define VALUE %d\n" % value)
        assert simulate(project.folder / "app.bin", "vm").returncode == value


def test_a_file_that_changes_under_the_compiler_is_not_kept(project):
    """clang reads value.h, and then waits at a pipe, which the system's folder hides from us."""
    (project.folder / "system").mkdir()
    os.mkfifo(pipe := project.folder / "system/wait.h")
    write(project.folder, {"main.c": FILES["main.c"] + "#include <wait.h>\n"})
    words = "-isystem", "system", *USUAL
    with ThreadPoolExecutor() as pool:
        building = pool.submit(project.build, *words)
        with open(pipe, "w"):
            pipe.unlink()
            write(project.folder, {"system/wait.h": "", "second/value.h": "#define VALUE 8\n"})
    assert building.result() != project.build(*words) == project.afresh(*words)


def test_another_compiler_or_library_starts_anew(project):
    tools = project.folder / "tools"
    shutil.copytree(BUILD / "share/osecpu/libc", tools / "share/osecpu/libc")
    (tools / "bin").mkdir()
    parts = "bin/osecpu-cc", "share/osecpu/libc.bc"
    for turn, replaced in enumerate([parts, parts[:1], parts[1:]], 1):
        for name in replaced:
            shutil.copy2(BUILD / name, tools / name)
        subprocess.run([tools / parts[0], "-w", "-c", "other.c"], cwd=project.folder, check=True,
                       env=project.environment)
        assert len(project.entries()) == turn


def test_rules_maps_and_refusals_come_each_time(project):
    for _ in range(2):
        project.build("-Isecond", "-MD", "-c", "main.c", output="main.o")
        project.build(*USUAL, "--map", "app.map")
        for name, text in ("main.d", "second/value.h"), ("app.map", "other.c"):
            assert text in (project.folder / name).read_text()
            (project.folder / name).unlink()
        done = cc(project.folder, *USUAL, "-o", "second/value.h", env=project.environment)
        assert b"would replace the input" in done.stderr


def test_a_damaged_entry_is_replaced(project):
    wanted = project.build()
    paths = sorted(project.cache.iterdir())
    sound = [path.read_bytes() for path in paths]
    for damaged in ([b""] * 3, [text[:-70] for text in sound], sound[1:] + sound[:1],
                    [text[:-999] + bytes(99) + text[-900:] for text in sound]):
        for path, text in zip(paths, damaged):
            path.write_bytes(text)
        assert project.build() == wanted
        assert [path.read_bytes() for path in paths] == sound


def test_compilers_can_share_it(project):
    with ThreadPoolExecutor() as pool:
        results = set(pool.map(lambda n: project.build(output=f"{n}.bin"), range(4)))
    assert results == {project.afresh()}


def test_it_is_private_and_a_shared_one_is_not_used(project):
    wanted = project.build()
    assert not any(path.stat().st_mode & 0o77 for path in [project.cache, *project.cache.iterdir()])
    shutil.rmtree(project.cache)
    project.cache.mkdir()
    project.cache.chmod(0o777)
    assert project.build() == wanted and not project.entries()


@pytest.mark.parametrize("home", ["missing", "main.c"])
def test_it_does_without_a_home(home, project):
    variables = {"XDG_CACHE_HOME": "", "HOME": str(project.folder / home)}
    assert project.build(variables=variables) == project.afresh()
    assert not (project.folder / home).is_dir()


def test_an_entry_that_cannot_be_written_leaves_nothing(project):
    """An entry is longer than its object, so a limit on files stands for a full disk."""
    wanted = project.afresh("-c", "other.c")
    most = len(wanted[1])
    assert wanted == project.build("-c", "other.c", preexec_fn=lambda: resource.setrlimit(
        resource.RLIMIT_FSIZE, (most, most)))
    assert not project.entries()


def test_the_least_used_go_when_it_is_full(project):
    project.build()
    used = project.entries()
    for age in range(1, 6):
        with open(project.cache / f"old{age}", "wb") as file:
            file.truncate(60 << 20)
        os.utime(file.name, (100 - age, 100 - age))
    for name, _ in used:
        os.utime(project.cache / name, (1, 1))
    project.build()
    project.build("-c", "other.c")
    assert used < project.entries()
    assert sorted(path.name for path in project.cache.glob("old*")) == [f"old{n}" for n in "1234"]
