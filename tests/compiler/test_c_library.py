"""What the C library does that a host build cannot show. test_c_library_random.py has the rest."""
import os
import re
import subprocess

import pytest

from compiling import build
from tools import BUILD, MODELS, ROOT, simulate, tool

HEADERS = "".join(f"#include <{name}.h>\n" for name in """assert errno fcntl getopt inttypes
    limits locale
    signal stdio stdlib string sys/stat sys/time time unistd wchar osecpu""".split())


def program(folder, body, before=""):
    source = f"{HEADERS}{before}\nint main(int argc, char **argv) {{\n{body}\n}}"
    return build(folder, source, "-O2")


def passes(image, model, **options):
    done = simulate(image, model, **options)
    assert done.returncode == 0, done.stderr.decode()
    return done


@pytest.mark.parametrize("model", MODELS)
def test_a_file_sends_its_output_when_its_mode_says(model, tmp_path):
    passes(program(tmp_path, r"""
        const int modes[] = {_IONBF, _IOLBF, _IOFBF};
        for (int i = 0; i < 3; i++) {
          char name[L_tmpnam];
          struct stat early, later, last;
          FILE *file = fopen(tmpnam(name), "w");
          setvbuf(file, NULL, modes[i], BUFSIZ);
          file = freopen(NULL, "w", file);
          fputs("a", file), stat(name, &early);
          fprintf(file, "%d\n", i), stat(name, &later);
          fputc('b', file), fclose(file), stat(name, &last);
          assert(early.st_size == (i < 1) && later.st_size == 3 * (i < 2) && last.st_size == 4);
        }"""), model)


@pytest.mark.parametrize("model", MODELS)
def test_a_file_that_cannot_be_written_is_an_error_that_c_sees(model, tmp_path):
    image = program(tmp_path, r"""
        static char block[2000];
        assert(!fopen(argv[1], "w") && errno == ENOENT);
        assert(!fopen(argv[2], "a") && errno == EISDIR);
        assert(!fopen(argv[4], "wx") && errno == EEXIST);
        assert(!fopen("other", "w") && errno == ENOENT);
        FILE *full = fopen(argv[3], "w"), *old = fopen(argv[4], "r");
        assert(fputs("a", full) >= 0 && fflush(full) == EOF && errno == ENOSPC && ferror(full));
        assert(fwrite(block, 1, sizeof block, full) == 0);
        assert(fputs("b", full) >= 0 && fclose(full) == EOF);
        assert(fputc('c', old) == EOF && errno == EBADF && fgetc(old) == 'k');""")
    (tmp_path / "old").write_text("kept")
    passes(image, model, arguments=["no/such", ".", "/dev/full", "old"], cwd=tmp_path)
    assert (tmp_path / "old").read_text() == "kept"


@pytest.mark.parametrize("model", MODELS)
def test_descriptors(model, tmp_path):
    image = program(tmp_path, r"""
        char text[9] = "";
        struct stat status;
        int file = open(argv[1], O_RDWR | O_CREAT, 0666);
        assert(dprintf(file, "%d", 123456) == 6 && lseek(file, -4, SEEK_END) == 2);
        assert(read(file, text, 8) == 4 && write(1, text, 4) == 4 && !ftruncate(file, 3));
        assert(!fstat(file, &status) && S_ISREG(status.st_mode) && status.st_size == 3);
        assert(!isatty(file) && !isatty(1) && errno == ENOTTY && lseek(0, 0, SEEK_SET) < 0);
        assert(close(file + 65536) && !close(file) && close(file) && errno == EBADF);
        assert(!rename(argv[1], argv[2]) && access(argv[1], F_OK) && !stat(argv[2], &status));
        assert(!unlink(argv[3]) && remove("kept") && rename(argv[2], "kept"));
        for (int count = 0; count < 16; count++)
          assert(open(argv[2], O_RDONLY) >= 0);
        assert(!fopen(argv[2], "r") && errno == EMFILE);""")
    (tmp_path / "kept").touch(), (tmp_path / "c").touch()
    assert passes(image, model, arguments="abc", cwd=tmp_path).stdout == b"3456"
    assert {path.name for path in tmp_path.iterdir()} == {"main.c", "app.bin", "b", "kept"}
    assert (tmp_path / "b").read_text() == "123"


def test_a_file_may_be_larger_than_the_memory(tmp_path):
    image = program(tmp_path, r"""
        FILE *in = fopen(argv[1], "r"), *out = fopen(argv[2], "w");
        for (int c; (c = getc(in)) != EOF;)
          putc(c, out);""")
    (tmp_path / "in").write_bytes(bytes(range(251)) * 1000)
    passes(image, "vm", arguments=["in", "out"], cwd=tmp_path)
    assert (tmp_path / "out").read_bytes() == bytes(range(251)) * 1000


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("reading, calls", [("fread(text, 1, 2000, stdin);", 1),
                                            ("for (int i = 0; i < 2000; i++) text[i] = getchar();",
                                             8)])
def test_standard_input_comes_in_blocks(reading, calls, model, tmp_path):
    image = program(tmp_path, f"static char text[2001]; {reading} fputs(text, stdout);")
    text = b"0123456789" * 200
    assert simulate(image, model, "--stop-after", f"read:{calls + 1}", stdin=text).stdout == text


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("room, trap", [("(char[8]){0}", "PTR_RANGE_OVER"),
                                        ("NULL", "TYP_MISMATCH"),
                                        ('"a literal"', "BAD_ACCESS")])
def test_read_checks_its_room(room, trap, model, tmp_path):
    done = simulate(program(tmp_path, f"read(0, {room}, 9);"), model, stdin=b"123456789")
    assert done.report["trap"] == trap


@pytest.mark.parametrize("body", ['for (;;) puts("a line of some length");',
                                  'for (;;) fputs("..", fopen(argv[1], "w"));',
                                  'getc(fopen(argv[1], "r"));'])
def test_the_timeout_ends_a_wait_for_a_pipe(body, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    command = [BUILD / "bin/osecpu-sim", "--model", "vm", "--timeout", "0.5",
               program(tmp_path, body),
               "--", tmp_path / "pipe"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert run.wait(timeout=60) == 0
        assert b"the timeout was reached" in run.stderr.read()


@pytest.mark.parametrize("model", MODELS)
def test_a_full_heap_can_be_reported(model, tmp_path):
    image = program(tmp_path, r"""
        for (int size = 1 << 20; size; size /= 2)
          while (malloc(size))
            ;
        assert(!fopen(argv[1], "w") && !tmpfile());
        perror("malloc");
        fprintf(stderr, "out of memory: %c %.1f\n", getchar(), strtod("2.5", NULL));""")
    done = passes(image, model, arguments=["out"], stdin=b"x", cwd=tmp_path)
    assert done.stderr == b"malloc: Cannot allocate memory\nout of memory: x 2.5\n"


def test_a_program_may_take_names_that_c_does_not_reserve(tmp_path):
    image = build(tmp_path, r"""#include <stdio.h>
        #include <stdlib.h>
        #include <time.h>
        int read, open, close, lseek, gmtime_r, random;
        void write(int address) { read = address; }
        int getline(void) { return 7; }
        int main(int argc, char **argv) {
          write(1);
          printf("%d %c %d", getline(), getc(fopen(argv[1], "r")), gmtime(&(time_t){0})->tm_year);
        }""", "-std=c17")
    assert passes(image, "vm", arguments=[tmp_path / "main.c"]).stdout == b"7 # 70"


@pytest.mark.parametrize("model", MODELS)
def test_the_console_can_be_replaced(model, tmp_path):
    image = program(tmp_path, r"""
        int n;
        assert(scanf("%d", &n) == 1 && printf("%200d", n) == 200 && write(2, "!", 1) == 1);
        assert(length == 201 && !strcmp(sent + 197, " 42!"));""", r"""
        static char sent[300];
        static int length;
        int _write(int file, char *bytes, int size) {
          length += snprintf(sent + length, 9, "%.*s", size < 5 ? size : 5, bytes);
          return size < 5 ? size : 5;
        }
        int _read(int file, char *bytes, int size) { return memcpy(bytes, "42\n", 3), 3; }""")
    done = passes(image, model)
    assert done.stdout == done.stderr == b""


def test_streams_in_memory_and_with_functions(tmp_path):
    image = program(tmp_path, r"""
        char small[6], *text;
        size_t size;
        FILE *file = fmemopen(small, sizeof small, "w");
        assert(fputs("abc", file) >= 0 && !fflush(file) && !strcmp(small, "abc"));
        assert((fputs("defgh", file), fclose(file)) == EOF && errno == ENOSPC &&
               !strcmp(small, "abcde"));
        file = open_memstream(&text, &size);
        fprintf(file, "%300s", "x"), fclose(file);
        assert(size == 300 && strlen(text) == 300 && asprintf(&text, "%s!", text + 299) == 2);
        assert(strlcpy(small, text, 6) == 2 && strlcat(small, "long", 6) == 6);
        stdout = fopencookie(stdout, "w", (cookie_io_functions_t){.write = bracket});
        printf("%70s", small);""", r"""
        static ssize_t bracket(void *to, const char *bytes, size_t size) {
          return fprintf(to, "[%.*s]", (int)size, bytes), size;
        }""")
    assert passes(image, "vm").stdout == b"[" + b" " * 64 + b"][ x!lon]"


def test_wide_streams(tmp_path):
    image = program(tmp_path, r"""
        wchar_t word[9], line[9];
        assert(MB_CUR_MAX == 1 && *localeconv()->decimal_point == '.' &&
               !setlocale(LC_ALL, "ja_JP"));
        assert(snprintf(NULL, 0, "%lc", L'€') < 0 && errno == EILSEQ);
        assert(setlocale(LC_ALL, "") && MB_CUR_MAX == 4 && !fwide(stdout, 0));
        assert(wscanf(L"%ls", word) == 1 && ungetwc(L'𝄞', stdin) == L'𝄞' && fgetws(line, 9, stdin));
        assert(getwchar() == WEOF && errno == EILSEQ);
        wprintf(L"%4ls|%-3s|%ls", word, "é", line);
        assert(fwide(stdout, 0) > 0);""")
    done = passes(image, "vm", stdin="日本 €\n".encode() + b"\xFF")
    assert done.stdout.decode() == "  日本|é  |𝄞 €\n"


@pytest.mark.parametrize("call, result", [
    ('sscanf("100ergs", "%f", &real)', 0), ('sscanf("0xg", "%x", &n)', 0),
    ('sscanf("ab", "%3c", text)', 0),
    ('sscanf("-", "%d", &n)', 0), ('(snprintf(text, 9, "5%!%-y"), strcmp(text, "5%!%-y"))', 0),
    ('snprintf(text, 9, "%*d", INT_MAX, 1)', 2**31 - 1),
    ('snprintf(text, 9, "%*d.", INT_MAX, 1)', -1), ('snprintf(text, 9, "%.*f", INT_MAX, 1.0)', -1),
    ('snprintf(text, 9, "%99999999999d", 1)', -1), ('(snprintf(text, 9, "abc%n", &n), n)', 3)])
def test_edges_of_the_formats(call, result, tmp_path):
    program(tmp_path, f"float real; int n; char text[9]; assert({call} == {result});")
    passes(tmp_path / "app.bin", "vm")


@pytest.mark.parametrize("ending, status, output", [
    ("raise(SIGTERM);", 143, b"2 2 "), ("signal(SIGABRT, show), abort();", 134, b"2 2 6 ")])
def test_signals(ending, status, output, tmp_path):
    image = program(tmp_path, """
        assert(signal(SIGINT, show) == SIG_DFL && signal(99, show) == SIG_ERR);
        raise(SIGINT), raise(SIGINT);
        assert(signal(SIGINT, SIG_IGN) == show && !raise(SIGINT));""" + ending,
                    'static void show(int number) { printf("%d ", number); }')
    done = simulate(image, "vm")
    assert (done.returncode, done.stdout) == (status, output)


@pytest.mark.parametrize("model", MODELS)
def test_clocks_and_sleeps(model, tmp_path):
    passes(program(tmp_path, """
        struct timeval before, after;
        assert(time(NULL) == 0 && !settimeofday(&(struct timeval){1700000000, 999000}, NULL));
        gettimeofday(&before, NULL), usleep(2500), gettimeofday(&after, NULL);
        timersub(&after, &before, &after);
        assert(after.tv_usec >= 2500 && after.tv_usec < 2700 && time(NULL) == 1700000001);
        assert(nanosleep(&(struct timespec){0, -1}, NULL) && errno == EINVAL);"""), model)


def test_options(tmp_path):
    image = program(tmp_path, r"""
        static const struct option names[] = {{"size", 1, NULL, 's'}, {"slow", 0, NULL, 'w'}, {0}};
        for (int c; (c = getopt_long(argc, argv, "ab:s:", names, NULL)) != -1;)
          printf("%c=%s ", c, optarg ? optarg : "");
        while (optind < argc)
          printf("%s ", argv[optind++]);""")
    done = passes(image, "vm", arguments="x -ab1 y -b 2 --si=3 --slow -q --size 4 -- -a".split())
    assert done.stdout == b"a= b=1 b=2 s=3 w= ?= s=4 x y -a "
    assert done.stderr == b"app: invalid option -- 'q'\n"


def code_words(folder, call):
    image = build(folder, "#include <stdio.h>\nchar text[9], *format; int n; double real;\n"
                  f"int main(void) {{ {call}; }}", "-O2", "-w")
    return int(re.search(rb"code +(\d+)", tool("osecpu-objdump", image).stdout)[1])


@pytest.mark.parametrize("smaller, larger", [
    ('printf("%d", n)', 'printf("%f", real)'), ("printf(format, n)", "printf(format, real)"),
    ('sscanf(text, "%d", &n)', 'sscanf(text, "%lf", &real)')])
def test_floats_cost_only_the_programs_that_convert_them(smaller, larger, tmp_path):
    assert code_words(tmp_path, smaller) + 300 < code_words(tmp_path, larger)


def test_a_float_reaches_printf_by_any_road(tmp_path):
    image = program(tmp_path, r"""
        int (*volatile print)(const char *, ...) = printf;
        print("%.1f", 1.5);""")
    assert passes(image, "vm").stdout == b"1.5"


@pytest.mark.parametrize("model", MODELS)
def test_an_image_of_release_0_2_0_keeps_its_own_library(model, tmp_path):
    (tmp_path / "in").write_text("1 2 3")
    done = passes(ROOT / "tests/tooling/stored/files-1.bin", model,
                  arguments=["in", "out"], stdin=b"7\n", cwd=tmp_path)
    assert (done.stdout, (tmp_path / "out").read_text()) == (b"0.5 (0)\n", "7\n14\n21\n")


def test_the_examples_of_the_page(tmp_path):
    page = (ROOT / "docs/reference/c-library.md").read_text()
    log, *devices = re.findall(r"```c\n(.*?)```", page, re.S)
    passes(build(tmp_path, log), "vm", arguments=["log"], stdin=b"0.1 2e-3", cwd=tmp_path)
    assert (tmp_path / "log").read_text() == "0.10000000000000001\n0.002\n"
    assert [passes(build(tmp_path, text), "vm").stdout for text in devices] == [b"", b""]


def test_scratch_files_and_variables(tmp_path):
    passes(program(tmp_path, r"""
        char name[] = "logXXXXXX", other[L_tmpnam];
        FILE *file = fdopen(mkstemp(name), "w");
        assert(fputs("kept", file) >= 0 && !fclose(file) && mkstemp(name) < 0 && errno == EINVAL);
        for (int i = 0; i < 60; i++)
          assert(!fopen(tmpnam(other), "r"));
        assert(!rename(name, other) && !fopen(name, "r") && (file = fopen(other, "r+")) &&
               getc(file) == 'k');
        assert(!fseek(file, 8 << 20, SEEK_SET) && putc('!', file) && fclose(file) &&
               errno == EFBIG);
        assert(!getenv("A") && !setenv("A", "1", 0) && !setenv("A", "2", 0) && *getenv("A") == '1');
        assert(!setenv("A", "3", 1) && *getenv("A") == '3' && !unsetenv("A") &&
               !getenv("A"));"""), "vm",
           cwd=tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"main.c", "app.bin"}
