#!/bin/sh
# ports.sh HEADER
# Takes Verilator's header for osecpu_peripherals, and prints the Verilog that is read before the
# user's files: a `define for each port, for osecpu_socket.v.
set -eu

required='clk_i rst_i cyc_i stb_i we_i adr_i dat_i dat_o ack_o err_o'
optional='sel_i irq_o pmod_i pmod_o pmod_oe'
ports=$(sed -nE 's/^ *VL_(IN|OUT|INOUT)[0-9W]*\(&?(\w+),.*/\2/p' "$1" | tr '\n' ' ')

is_in() {
  case " $2 " in *" $1 "*) ;; *) false ;; esac
}

if is_in pmod_o "$ports" || is_in pmod_oe "$ports"; then
  required="$required pmod_o pmod_oe"
fi
for port in $required; do
  is_in "$port" "$ports" && continue
  echo "error: osecpu_peripherals has no port '$port'; docs/guide/peripherals.md lists them" >&2
  exit 1
done

printf '`%s\n' 'timescale 1ns / 1ps' 'default_nettype wire'
for port in $ports; do
  printf '`define OSECPU_HAS_%s\n' "$port"
  is_in "$port" "$required $optional" ||
    echo "warning: nothing is connected to the port '$port' of osecpu_peripherals;" \
      "its pins are pmod_i, pmod_o and pmod_oe (docs/guide/peripherals.md)" >&2
done
