"""Images, the assembler's other outputs, and osecpu-objdump."""
import random
import os
import re
import struct
import subprocess

import pytest
from tools import MODELS, ROOT, resealed, simulate, tool

HELLO = ROOT / "docs/examples/hello.oas"
OVERFLOW = "start:\nLIMM(8, R01, 100);\nADD(8, R01, R01, R01); // too much\n"


def assemble(tmp_path, source, output="app.bin", *options):
    if isinstance(source, str):
        (tmp_path / "app.oas").write_text(source)
        source = tmp_path / "app.oas"
    done = tool("osecpu-as", source, "-o", tmp_path / output, *options)
    assert (done.returncode, done.stderr) == (0, b"")
    return tmp_path / output


@pytest.mark.parametrize("model", MODELS)
def test_an_image_runs_and_quotes_its_source_without_the_file(model, tmp_path):
    image = assemble(tmp_path, OVERFLOW)
    (tmp_path / "app.oas").unlink()
    done = simulate(image, model)
    assert done.returncode == 134 and done.report["source"]["line"] == 3
    assert b"// too much" in done.stderr and b"R01 = 100 (8 bits)" in done.stderr


def test_names_in_an_image_are_only_shown(tmp_path):
    image = assemble(tmp_path, "CALL(a_label); a_label: DIV(32, R00, R00, R00);", "app.bin", "-s")
    name = bytes(tmp_path / "app.oas")
    pipe = name.replace(b"app.oas", b"\x1b[2J\xc2\x9b\xff")
    os.mkfifo(pipe)  # a tool that opened it would wait for ever
    image.write_bytes(resealed(image.read_bytes().replace(name, pipe)
                               .replace(b"a_label", b"a\xc2\x9b2J\xffl")))
    for done in (tool("osecpu-objdump", image), simulate(image, "rtl", "--trace", "/dev/stdout"),
                 simulate(image, "rtl", "--debug", stdin=b"list\ncontinue\nbt\ndisassemble\n")):
        shown = (done.stdout + done.stderr).decode()
        assert "a?2J" in shown and "?[2J?" in shown and not {"\x1b", "\x9b"} & set(shown)


def test_the_names_of_c_are_only_shown(tmp_path):
    (tmp_path / "a.c").write_text(f"int main(void) {{ int a_name = 1, {'b' * 9999} = 2;\n}}")
    tool("osecpu-cc", "-g", "a.c", cwd=tmp_path)
    image = tmp_path / "app.bin"
    image.write_bytes(resealed(image.read_bytes().replace(b"\0a_name", b"\0a\xc2\x9b2J\xff")))
    shown = simulate(image, "rtl", "--debug", stdin=b"info locals\n").stderr
    assert b"a??2J? = " in shown and b"\n" + b"b" * 255 + b" = " in shown


def test_strip_leaves_the_text_out(tmp_path):
    image = assemble(tmp_path, OVERFLOW, "app.bin", "--strip")
    assert b"too much" not in image.read_bytes()
    assert simulate(image, "vm").report["source"]["line"] == 3


@pytest.mark.parametrize("output", ["app.bin", "app.hex", "app.c"])
def test_an_image_keeps_its_mode_until_it_is_given_another(output, tmp_path):
    image = assemble(tmp_path, OVERFLOW, output, "--mode", "fast")
    assert simulate(image, "vm").report["registers"]["R01"]["value"] == 200
    assert simulate(image, "vm", "--mode", "safe").returncode == 134
    assert b"mode      fast" in tool("osecpu-objdump", image).stdout
    assert simulate(assemble(tmp_path, image, "kept.bin"), "vm").returncode == 0
    assert simulate(assemble(tmp_path, image, "safe.bin", "--mode", "safe"), "vm").returncode == 134
    assert b"cannot ask for fast" in tool("osecpu-as", image, "-o", tmp_path / "a.ose").stderr


@pytest.mark.parametrize("stored", sorted(ROOT.glob("tests/tooling/stored/hello-*")),
                         ids=lambda path: path.name)
@pytest.mark.parametrize("model", MODELS)
def test_files_of_released_versions_still_run(stored, model):
    done = simulate(stored, model)
    assert (done.returncode, done.stdout) == (0, b"hello, world\n1 + 2 + ... + 100 = 5050\n")


def test_an_image_converts_to_the_same_files(tmp_path):
    image, ose = assemble(tmp_path, HELLO), assemble(tmp_path, HELLO, "app.ose")
    assert assemble(tmp_path, image, "again.bin").read_bytes() == image.read_bytes()
    assert assemble(tmp_path, image, "again.ose").read_bytes() == ose.read_bytes()


@pytest.mark.parametrize("damage, cause", [
    (lambda image: b"", "starts neither"),
    (lambda image: b"x" + image[1:], "starts neither"),
    (lambda image: image[:2], "cut short"),
    (lambda image: image[:19], "cut short"),
    (lambda image: image[:-1], "cut short"),
    (lambda image: image + b"\0", "damaged"),
    (lambda image: image.replace(b"\r\n", b"\n"), "copied as text"),
    (lambda image: image[:8] + b"\x63" + image[9:], "version 99"),
    (lambda image: image[:99] + bytes([image[99] ^ 1]) + image[100:], "checksum"),
    (lambda image: resealed(image[:-1]), "malformed"),
    (lambda image: resealed(image.replace(b"CODE", b"EDOC")), "missing"),
])
def test_damage_is_named(damage, cause, tmp_path):
    image = assemble(tmp_path, HELLO)
    image.write_bytes(damage(image.read_bytes()))
    for name, status, *options in ("osecpu-sim", 125), ("osecpu-objdump", 1), (
            "osecpu-as", 1, "-o", tmp_path / "out"):
        done = tool(name, image, *options)
        assert (done.returncode, done.stdout) == (status, b"")
        assert re.fullmatch(f"{image}: error: .*{cause}.*\n", done.stderr.decode())
    assert not (tmp_path / "out").exists()


def test_damage_behind_a_right_checksum_never_crashes(tmp_path):
    image = assemble(tmp_path, OVERFLOW)
    whole, choose = image.read_bytes(), random.Random(1)
    for _ in range(150):
        damaged = bytearray(whole)
        damaged[choose.randrange(whole.index(b"CODE"), len(whole))] = choose.choice([0, 1, 99, 255])
        image.write_bytes(resealed(bytes(damaged)))
        assert tool("osecpu-objdump", image).returncode in (0, 1)


@pytest.mark.parametrize("source, lacking", [
    ("ADD(32, R00, R00, R01);\n" * 250000, "words of code, and there is room for"),
    (f"LB(1, a); DATA(SINT32{', 1' * 17000}); PLIMM(P05, a);", "needs 68004 bytes of data"),
    ("".join(f"LB(1, a{n}); DATA(SINT8, 1); PLIMM(P05, a{n});\n" for n in range(4800)),
     "descriptors for its data"),
], ids=["code", "data", "descriptors"])
def test_too_large_for_the_core(source, lacking, tmp_path):
    program = assemble(tmp_path, source, "app.ose")
    done = tool("osecpu-as", program, "-o", tmp_path / "app.bin", "--map", tmp_path / "map")
    assert done.returncode == 1 and lacking.encode() in done.stderr
    assert not (tmp_path / "app.bin").exists() and not (tmp_path / "map").exists()
    assert simulate(program, "rtl").returncode == 125
    assert simulate(program, "vm").returncode == 0
    assert lacking.encode() in tool("osecpu-objdump", program).stdout


def test_hex_and_c_hold_the_images_boot_stream(tmp_path):
    text = assemble(tmp_path, HELLO, "app.mem", "--format", "hex").read_text()
    words = re.sub("//.*", "", text).split()
    stream = b"".join(struct.pack("<I", int(word, 16)) for word in words)
    assert stream.lstrip(b"\xfe\xff")[1:] in assemble(tmp_path, HELLO).read_bytes()
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "app.c"\n'
        "int main(void) { return !fwrite(osecpu_image, osecpu_image_size, 1, stdout); }")
    assemble(tmp_path, HELLO, "app.c")
    subprocess.run(["cc", "-Wall", "-Werror", "main.c"], cwd=tmp_path, check=True)
    assert subprocess.check_output(tmp_path / "a.out") == stream


@pytest.mark.parametrize("name", ["app.hex", "app.c"])
def test_hex_and_c_are_read_back(name, tmp_path):
    file, image = assemble(tmp_path, OVERFLOW, name), assemble(tmp_path, OVERFLOW)
    text = file.read_bytes()
    file.write_bytes(text.replace(b"\n", b"\r\n"))
    assert assemble(tmp_path, file, "again.bin").read_bytes() == image.read_bytes()
    assert b"ADD(8, R01, R01, R01);" in tool("osecpu-objdump", file).stdout
    for damaged, cause in (text.replace(b"ff", b"fe", 1), b"checksum"), (text[:-9], b"cut short"):
        file.write_bytes(damaged)
        done = tool("osecpu-objdump", file)
        assert done.returncode == 1 and cause in done.stderr


@pytest.mark.parametrize("options, cause", [
    ("-o step.h", "step.h: error: the output would replace the input"),
    ("-o out --listing app.oas", "app.oas: error: the output would replace the input"),
    ("-o out --map ./out", "./out: error: two outputs would go to this one file"),
    ("-o no/out --map map", "no/out: error: cannot write: No such file or directory"),
    ("-o out --map map --listing .", ".: error: cannot write: Is a directory"),
])
def test_a_bad_output_changes_no_file(options, cause, tmp_path):
    files = {"app.oas": '#include "step.h"\nLIMM(R00, STEP);', "step.h": "#define STEP 1"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = tool("osecpu-as", "app.oas", *options.split(), cwd=tmp_path)
    assert (done.returncode, done.stderr.decode()) == (1, cause + "\n")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_a_dash_is_standard_output(tmp_path):
    done = tool("osecpu-as", HELLO, "-o", "-", cwd=tmp_path)
    assert done.stdout == assemble(tmp_path, HELLO).read_bytes()


def test_map_listing_and_objdump(tmp_path):
    image = assemble(tmp_path, OVERFLOW + "LB(1, row); DATA(UINT4, 1, 2, 3); PLIMM(P05, row);",
                     "app.bin", "--map", tmp_path / "map", "--listing", tmp_path / "list")
    chart, listing = (tmp_path / "map").read_text(), (tmp_path / "list").read_text()
    address = re.search(r"0(\w{4}) +code +start +\S+app.oas:1\n", chart)[1]
    assert re.search(r"UINT4\[3\] +row", chart)
    assert re.search(rf"app.oas:2: .*\n +LIMM\(8, R01, 100\); +{address} +\w+ +li R01, 100, 8",
                     listing)
    dump = tool("osecpu-objdump", image).stdout.decode()
    assert dump.startswith("format    image, version 1") and chart in dump and listing in dump


def test_disassembly_assembles_again(tmp_path):
    ose = assemble(tmp_path, HELLO, "app.ose")
    text = tool("osecpu-objdump", "--assembly", ose).stdout.decode()
    assert simulate(assemble(tmp_path, text), "rtl").stdout == simulate(ose, "rtl").stdout != b""
