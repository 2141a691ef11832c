// SPDX-License-Identifier: MIT
// Device accesses, as the far side of osecpu_bus sees them. The other proofs judge such a word when
// it has been checked; these follow it to the bus and back. A slave may take any time, so each claim
// also says what holds meanwhile.

`PROBE(1, bus_ended, bus.ended)
`PROBE(1, bus_failed, bus.failed)
`PROBE(14, m_pc, core.fetch.m_pc)
`PROBE(8, m_dest_row, core.hazards.m_dest_row)
`PROBE(1, answer_writes, core.hazards.answer_writes)
`PROBE(2, answer_byte, core.devices.first_byte)
`PROBE(2, answer_size, core.devices.size)
`PROBE(1, answer_is_signed, core.devices.is_signed)

wire is_built_in = address[`OSE_PTR_QUARTER] == 2'd0;

// From the cycle after a word's checks to that of its answer
reg        is_owed, was_cycle, has_cycled, reads_built_in;
reg [31:0] given;  // by the device
reg        has_failed, was_silent;

always @(posedge clk) begin
  is_owed        <= running && (bus_commits || is_owed && !answered);
  was_cycle      <= running && wb_cycle;
  has_cycled     <= running && is_owed && (has_cycled || wb_cycle);
  reads_built_in <= running && passes && is_device && is_load && is_built_in;
  if (wb_cycle) {given, has_failed, was_silent} <=
      {any_data, !any_ack || any_error, !any_ack && !any_error};
  else if (m_valid && !m_answers) {given, has_failed, was_silent} <= {any_answer, any_absence, 1'b0};
end

wire is_waiting = is_owed && x_collects;
wire is_tidy    = (is_waiting ? wb_cycle != bus_ended && m_redirect && !m_valid && !x_valid && !d_valid :
                                !wb_cycle && !bus_ended) &&
                  (!(x_collects && w_answers) || is_owed) && (!is_owed || w_answers);

// Nothing reaches a device but from a word that has passed all checks, and no other word ends while
// it is there. It makes one Wishbone cycle, and is never interrupted, so it never runs twice.
`PROOF(bus_once,
       is_tidy && bus_commits == (passes && is_device && !is_posted) &&
       bus_written == (is_posted && (passes || faults && trap == `OSE_TRAP_BUS_ERROR)) &&
       was_read == reads_built_in &&
       (!wb_cycle || is_owed && (was_cycle || !has_cycled)) &&
       (!is_waiting || has_cycled == was_cycle) &&
       (!answered || is_owed && !interrupt_taken) && !(is_owed && ends),
       answered && w_fault && has_cycled && any_interrupt && control[`OSE_CONTROL_INTERRUPTS])

wire [31:0] sent = b << {address[1:0], 3'd0} & changed;
wire is_on_bus   = bus_word == address[14:2] && bus_lanes == lanes && bus_writes == is_store &&
                   (!is_store || (bus_data & changed) == sent);

// The bus gets the word's own address, lanes and value.
`PROOF(bus_lines,
       is_tidy && (!(bus_written || was_read || wb_cycle) || is_on_bus),
       wb_cycle && is_store && !kernel && lanes == 4'b1100)

wire [4:0] bus_trap = was_silent ? `OSE_TRAP_BUS_TIMEOUT : `OSE_TRAP_BUS_ERROR;
wire is_remembered  = m_pc == pc && is_access && answer_writes == is_load &&
                      (is_store || m_dest_row == dest_row) &&
                      answer_byte == address[1:0] && at_most_2(answer_size) == log_size &&
                      answer_is_signed == extends_sign && bus_writes == is_store && is_aligned &&
                      (!bus_ended || bus_failed == has_failed);

// A load gives the device's bytes as an integer, or traps with the true cause.
`PROOF(bus_answer,
       is_tidy && (!is_waiting || is_remembered) &&
       (!answered || retired_pc == pc && w_fault == has_failed && (!w_fault || trap == bus_trap) &&
                     retired_writes == (is_load && !w_fault) &&
                     (!retired_writes || {retired_row, retired_tag, result} ==
                                         {dest_row, INTEGER, loaded_from(given)})),
       answered && has_cycled && retired_writes && log_size == 2'd0 && address[1] && result[31])
