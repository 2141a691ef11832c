"""The make goals that users type."""
import shutil

from making import HELLO, make


def test_sim_runs_the_example_or_a_file_with_any_name(tmp_path):
    assert make("sim").stdout == HELLO
    app = tmp_path / "it's $my `app`; \"$(error no)\"\n(1).oas"
    app.write_text('PRINT("mine");')
    done = make("sim", f"APP={app}")
    assert done.stdout == b"mine\n" and b" cycles]" in done.stderr


def test_sim_fails_if_the_program_traps(tmp_path):
    (tmp_path / "app.oas").write_text("DIV(32, R00, R00, R00);")
    done = make("sim", "SIM=vm", f"APP={tmp_path / 'app.oas'}")
    assert done.returncode and b"DIVISION_BY_ZERO" in done.stderr


def test_a_missing_tool_gets_the_line_to_run(tmp_path):
    for name in "sh", "tr", "sed", "id", "nproc", "gcc", "g++", "cpp", "zip", "pkg-config":
        (tmp_path / name).symlink_to(shutil.which(name))
    done = make("sim", PATH=str(tmp_path))
    assert done.returncode and b"apt-get install verilator." in done.stderr


def test_an_unknown_board_is_named():
    assert b"icebreaker" in make("bitstream", "BOARD=nowhere").stderr
