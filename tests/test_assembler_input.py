"""Source files as people save them, includes, options and limits."""
import os

import pytest
from assembling import assemble, assert_leaves, assert_reported
from tools import tool

HEADER = "// ONE\n#define STEP 3 // TWO\n#define BUMP(r) \\\n  ADD2(r, STEP); \\\n  NOP()\n"
MAIN = '#include "step.h"\n/* ONE */ LIMM(R00, 1); // TWO\nBUMP(R00);\nPRINT("a//b");\n'


def commented(text, encoding):
    return text.replace("ONE", "日本語").replace("TWO", "一覧表").encode(encoding)


@pytest.mark.parametrize("save", [
    lambda text: text.replace("\n", "\r\n").encode(),
    lambda text: text.replace("\n", "\r").encode(),
    lambda text: text.rstrip().encode(),
    lambda text: text.encode() + b"\x1a",
    lambda text: commented(text, "utf-8-sig"),
    lambda text: commented(text, "cp932"),  # the last byte of TWO is a backslash
    lambda text: commented(text.replace("\n", "\r\n"), "cp932"),
    lambda text: commented(text, "euc-jp"),
])
def test_saved_forms_build_the_same_program(save, tmp_path):
    (tmp_path / "step.h").write_text(HEADER)
    clean = assemble(tmp_path, MAIN).code
    (tmp_path / "step.h").write_bytes(save(HEADER))
    done = assemble(tmp_path, save(MAIN))
    assert clean and (done.code, done.messages) == (clean, "")


@pytest.mark.parametrize("name", [
    "a b.oas", "-o.oas", "@x", "it's \"so\".ask", "$(x);\\.s", "日本.oas",
])
def test_odd_names(name, tmp_path):
    assert assemble(tmp_path, "NOP();", name=name).code == assemble(tmp_path, "NOP();").code
    assert_reported(assemble(tmp_path, "FOO();", name=name), "`FOO();", "error", "FOO", name)


def test_includes_are_found_beside_the_includer_and_then_by_option(tmp_path):
    for path, text in {"lib dir/a.h": '#pragma once\n#include "b.h"\nADD2(R00, B);',
                       "lib dir/b.h": '#ifndef B\n#define B 2\n#include "a.h"\n#endif',
                       "b.h": "#define B 9"}.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    source = '#include <a.h>\n#include "a.h"\n'
    source += '#if 0\n#include "absent.h"\ndon\'t\n#endif\nCP(R01, N);'
    wanted = assemble(tmp_path, "ADD2(R00, 2); CP(R01, 5);").code
    assert assemble(tmp_path, source, "-I", "lib dir", "-D", "N=5").code == wanted
    assert assemble(tmp_path, source, "-Ilib dir", "-DN=5").code == wanted


def test_an_error_names_the_included_file(tmp_path):
    marked = "\n/* two\nlines */\nLIMM(R00, `x);"
    (tmp_path / "bad.h").write_text(marked.replace("`", ""))
    for directive in ("#", "%"):
        done = assemble(tmp_path, f'NOP();\n{directive}include "bad.h"\n')
        assert_reported(done, marked, "error", "'x'", "bad.h")


def test_source_from_a_pipe(tmp_path):
    done = tool("osecpu-as", "/dev/stdin", "--format", "ose", "-o", "/dev/stdout", stdin=b"NOP();")
    assert done.stdout == assemble(tmp_path, "NOP();").code


def test_the_output_never_replaces_the_source(tmp_path):
    (tmp_path / "a.oas").write_text("NOP();")
    done = tool("osecpu-as", "a.oas", "-o", "./a.oas", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "a.oas").read_text()) == (1, "NOP();")


def doubling(leaf):
    steps = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(60))
    return f"#define M0 {leaf}\n{steps}M60"


REFUSED = {
    "empty": ("", "no instructions"),
    "utf-16": ("NOP();".encode("utf-16"), "UTF-16"),
    "binary": (b"NOP();\0", "not a text file"),
    "wide space": ("NOP();\u3000NOP();", "stray byte 0xE3"),
    "open comment": ("NOP(); /* ", "unterminated comment"),
    "missing include": ('#include "absent.h"', 'cannot include "absent.h": no such file'),
    "device": ('#include "/dev/zero"', "not a regular file"),
    "pipe": ('#include "pipe"', "not a regular file"),
    "include loop": ('#include "test.oas"\n#include "test.oas"', "limit of 200"),
    "endless macro": (doubling("x" * 500), "expand past the limit"),
    "parentheses": ("R00 = " + "(" * 10**5, "limit of 256"),
    "signs": ("R00 = " + "~" * 10**5, "limit of 256"),
    "blocks": ("{" * 10**5, "limit of 256"),
    "conditions": ("CND(R00);" * 10**4, "limit of 256"),
    "chain": ("R00 = R01" + " + R01" * 10**4, "limit of 1000"),
    "issued labels": ("LOCALLABELS(2000000000);", "limit"),
    "labels": ("".join(f"a{n}: JMP(a{n});\n" for n in range(4097)), "limit of 4096 labels"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name, tmp_path):
    source, cause = REFUSED[name]
    os.mkfifo(tmp_path / "pipe")
    done = assemble(tmp_path, source)
    assert (done.returncode, done.code, done.messages.count("error:")) == (1, None, 1)
    assert done.messages.startswith("test.oas:") and cause in done.messages


def test_an_endless_file_is_refused(tmp_path):
    done = tool("osecpu-as", "/dev/zero", "--format", "ose", "-o", tmp_path / "out")
    assert done.returncode == 1 and b"limit" in done.stderr


def test_unused_labels_do_not_count_against_the_limit(tmp_path):
    assert_leaves(tmp_path, "".join(f"a{n}: R00++;\n" for n in range(5000)), [5000])


def test_a_long_else_if_chain_is_not_nesting(tmp_path):
    chain = " else ".join(f"if (R01 == {n}) R00 = {n + 1};" for n in range(1000))
    assert_leaves(tmp_path, "R01 = 900;" + chain, [901])


@pytest.mark.parametrize("marked, cause", [
    ("NOP();\n  NOP(); `ADD(R3F, R00, R00); NOP();", "R3F cannot be the destination"),
    ('PRINT("a"); `ADD2(0, R01, 5);', "the width is 0"),
    ("NOP(); `CND(R00);", "CND needs an instruction"),
])
def test_the_verifier_points_at_the_statement(marked, cause, tmp_path):
    assert_reported(assemble(tmp_path, marked.replace("`", "")), marked, "error", cause)


def test_a_macro_without_its_parentheses(tmp_path):
    assert_reported(assemble(tmp_path, "NOP(); RET;"), "NOP(); `RET;", "error", "needs '()'")
