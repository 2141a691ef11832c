// SPDX-License-Identifier: MIT
// Interrupts, held words and the two register files. That a held word has no effect and that the
// fault word names it is part of g6_effects and g6_traps; g4_flow has the vectors.

// Only a privileged `out` changes the controls.
reg [3:0] due_control;
always @(posedge clk)
  due_control <= restart ? 4'd0 :
                 passes && kernel && is_out && word[`OSE_ARGUMENT] == `OSE_PORT_CONTROL && running ?
                 (control | a[3:0]) & ~a[7:4] : control;

// An interrupt never comes in a handler, nor between a fault and the word that reads it.
wire reads_fault = is_get_fault && !word[`OSE_GET_HIGH] && !word[`OSE_GET_POINTER];
reg  is_unread, was_running;
always @(posedge clk) begin
  is_unread   <= running && (w_fault || is_unread && !(passes && reads_fault));
  was_running <= running;
end

`PROOF(interrupts,
       interrupt_taken == (ends && is_interrupted) && !(interrupt_taken && (file || is_unread)) &&
       (!is_unread || fault_unread || ends && reads_fault) &&
       (!was_running || control == due_control),
       interrupt_taken && kernel && is_set_descriptor)

// Until the fault has been read, the kernel can read the pointer that its word used: the name, and
// the last byte of an access or the target of a jump. A fault of the bus has none.
`PROBE(32, fault_pointer, core.pointer)
wire [16:0] last_byte = is_jump ? a[16:0] : address[16:0] | size[16:0] - 17'd1;

reg [31:0] due_pointer;
reg        has_pointer, was_unread;
always @(posedge clk) begin
  was_unread <= fault_unread;
  if (w_fault) due_pointer <= {a[31:17], last_byte};
  has_pointer <= running && (w_fault ? faults && (is_access || is_jump) && !was_unread :
                                       has_pointer && fault_unread);
end

wire [31:0] got = word[`OSE_GET_POINTER] ? due_pointer : last_fault;

`PROOF(fault_words,
       (!(has_pointer && fault_unread) || fault_pointer == due_pointer) &&
       (!(passes && is_get_fault && !word[`OSE_GET_HIGH]) ||
            word[`OSE_GET_POINTER] && !has_pointer || gives(INTEGER, got)),
       passes && is_get_fault && word[`OSE_GET_POINTER] && has_pointer && result[1:0] == 2'd1)

// A word runs in the file that was in use when it was fetched, and operand_a and operand_b show that
// it touches no other. Only an interrupt or a privileged switch changes the file.
reg due_file;
always @(posedge clk)
  due_file <= running && (interrupt_taken || due_file != (passes && kernel && is_switch));

`PROOF(files,
       (!ends || file == due_file) && (!(d_is_first || is_waiting) || handling == due_file) &&
       is_tidy,
       passes && file && !kernel)

// An interrupt that is wanted is taken within LATENCY cycles, unless some other fault comes first.
// One Wishbone cycle at most can come between, and the count starts again after it.
localparam [3:0] LATENCY = 4'd11, LAST_WISHBONE = 4'd4;

reg [3:0]  wanted_for, wanted_since_bus;
reg        was_taken;
reg [13:0] vector;
always @(posedge clk) begin
  wanted_for       <= running && is_wanted && !w_fault ? wanted_for + {3'd0, wanted_for != 4'd15} : 4'd0;
  wanted_since_bus <= running && is_wanted && !w_fault && !wb_cycle ? wanted_since_bus + 4'd1 : 4'd0;
  {was_taken, vector} <= {running && interrupt_taken, handler_vector};
end

`PROOF(latency,
       is_tidy && wanted_since_bus < LATENCY && (!(wb_cycle && !was_cycle) || wanted_for <= LAST_WISHBONE) &&
       (!was_taken || code_address == vector),
       interrupt_taken && wanted_since_bus == LATENCY - 4'd1)
