#!/bin/sh
# prerequisites.sh check|install GOAL...
# Finds what the make goals need and this machine lacks. `check` prints the line that would install
# it; `install` runs that line, and adds the optional parts. A package is judged by what it
# provides, so a tool from elsewhere will do. LLVM_CONFIG names the LLVM to use, if there is one.
set -eu

# group, package, and a command, a pkg-config name (pc:) or a file that shows it is there.
# @ is LLVM's version. The formatter and the linter have one of their own, since verdicts differ.
packages='
tools     gcc                   gcc
tools     g++                   g++
tools     cpp                   cpp
tools     pkg-config            pkg-config
tools     zip                   zip
tools     verilator             verilator
tools     libglib2.0-dev        pc:glib-2.0
tools     zlib1g-dev            pc:zlib
tools     libjansson-dev        pc:jansson
tools     libedit-dev           pc:libedit
tools     libpng-dev            pc:libpng
tools     libgmp-dev            pc:gmp
tools     fonts-spleen          /usr/share/consolefonts/spleen-8x16.psfu.gz
window    libsdl2-dev           pc:sdl2
c         clang-@               /usr/lib/llvm-@/bin/clang
c         newlib-source         /usr/src/newlib
c         xz-utils              xz
c         llvm-@-dev            /usr/lib/llvm-@/include/llvm-c/Core.h
systemc   libsystemc-dev        pc:systemc
install   help2man              help2man
deb       dpkg-dev              dpkg-shlibdeps
lintian   lintian               lintian
python    python3               python3
formal    pkg-config            pkg-config
formal    yosys                 yosys-abc
fpga      yosys                 yosys
fpga      nextpnr-ice40         nextpnr-ice40
fpga      fpga-icestorm         icepack
fpga      fpga-icestorm-chipdb  /usr/share/fpga-icestorm/chipdb/chipdb-5k.txt
tests     libcmocka-dev         pc:cmocka
tests     python3-pytest        pytest-3
tests     python3-pytest-xdist  /usr/lib/python3/dist-packages/xdist
tests     python3-gmpy2         /usr/lib/python3/dist-packages/gmpy2
tests     bash-completion       /usr/share/bash-completion/bash_completion
tests     groff-base            groff
tests     xvfb                  Xvfb
tests     xdotool               xdotool
tests     valgrind              callgrind_annotate
tests     gtkwave               fst2vcd
tests     sigrok-cli            sigrok-cli
icarus    iverilog              iverilog
tests     autoconf              autoconf
tests     cmake                 cmake
tests     meson                 meson
tests     bear                  bear
tests     clangd                clangd
tests     csmith                csmith
tests     libcsmith-dev         /usr/include/csmith/csmith.h
tests     gcc-multilib          /usr/lib32/libc.a
bench     time                  /usr/bin/time
fuzz      libclang-rt-@-dev     /usr/lib/llvm-@/lib/clang/@/lib/linux
lint      clang-format-19       clang-format-19
lint      clang-tidy-19         clang-tidy-19
lint      flake8                flake8
lint      mypy                  mypy
lint      shellcheck            shellcheck
'

groups_for() {
  case $1 in
  help | clean | setup | uninstall) ;;
  format) echo lint ;;
  bitstream-test) echo tools c python fpga tests ;;
  install) echo tools install ;;
  deb) echo tools window c systemc install deb ;;
  deb-test) echo "$(groups_for deb)" lintian icarus python fpga tests ;;
  icarus-test) echo tools c icarus python tests ;;
  bitstream | flash | other-tools) echo tools python fpga ;;
  pointers) echo tools c python tests ;;
  second-geometry) echo tools tests ;;
  formal) echo python formal ;;
  bench) echo tools python c bench ;;
  fuzz) echo tools python c fuzz ;;
  regress | test | lint | coverage) echo tools window c systemc icarus install python fpga tests lint ;;
  mutation) echo tools icarus python fpga tests ;;
  c | systemc | icarus) echo "$1" ;;
  *) echo tools ;;
  esac
}

is_there() {
  case $1 in
  pc:*) pkg-config --exists "${1#pc:}" 2>/dev/null ;;
  /*) test -e "$1" ;;
  *) command -v "$1" >/dev/null ;;
  esac
}

# An LLVM that is not Debian's needs no packages.
packages_with_llvm() {
  case " $groups :${LLVM_CONFIG:-}" in
  *" c "*:llvm-config-* | *" c "*:/usr/bin/llvm-config-*) version=${LLVM_CONFIG##*-} ;;
  *" c "*:) version=$("${0%/*}/cc/llvm.sh" wanted) ;;
  *) version= ;;
  esac
  echo "$packages" | if [ -n "$version" ]; then sed "s/@/$version/g"; else sed /@/d; fi
}

missing() {
  packages_with_llvm | while read -r group package proof; do
    case " $groups " in *" ${group:-none} "*) is_there "$proof" || printf ' %s' "$package" ;; esac
  done
}

action=$1
shift
groups=$(for goal; do groups_for "$goal"; done | tr '\n' ' ')
if [ "$action" = install ]; then
  groups="$groups window"
  case " $* " in
  *" install "*) groups="$groups c systemc" ;;
  *" all "*) groups="$groups c" ;;
  esac
  [ $# -gt 0 ] || groups="$(groups_for regress) bench fuzz"
fi
[ -n "$(missing)" ] || exit 0

sudo=sudo
[ "$(id -u)" != 0 ] || sudo=
if [ "$action" = check ]; then
  echo "${sudo:+sudo }apt-get install$(missing)"
else
  $sudo apt-get update
  # shellcheck disable=SC2046 # the packages are separate words
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $(missing)
fi
