// SPDX-License-Identifier: MIT
// The descriptor table, and every check of a pointer against it. A pointer names its descriptor,
// which is read in X and judged in M. The bounds are stored negated, so each test is a bare carry
// chain.
//
// A raw PADD never faults, because C computes addresses that it does not use. If it leaves the
// address field, or its pointer is of another type, the result is an integer. Only a pointer of the
// last generation faults as it leaves, so that the kernel can carry it through a large constant.

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_descriptors (
    input  wire                    clk,
    input  wire [`OSE_PTR_NAME]    x_a,
    input  wire                    x_loads,
    input  wire                    x_stores,
    input  wire                    x_advances,
    input  wire                    x_jumps,
    input  wire                    x_indexed,
    input  wire                    x_typed,
    input  wire                    x_device, // the last generation
    input  wire [4:0]              x_type,

    input  wire                    handling,
    input  wire                    m_valid,
    input  wire                    w_fault,
    input  wire                    m_store_refused, // for a reason that is not the pointer's
    input  wire                    m_is_pointer,
    input  wire [`OSE_PTR_ADDRESS] m_last_byte,
    input  wire                    m_wrapped,
    input  wire                    m_misaligned,
    input  wire                    m_long_step,
    input  wire                    m_advanced, // the lowest bit of the name, in a PADD's result
    output wire                    m_still_pointer,
    output reg  [`OSE_PTR_NAME]    m_a,
    output reg                     m_stores,
    input  wire                    m_device,
    input  wire                    m_posts,
    output wire                    m_writes_memory,
    output wire                    m_writes_device,

    input  wire                    m_sets_descriptor,
    input  wire [6:0]              m_new_attributes,
    input  wire [31:0]             m_new_bounds,
    output wire [31:0]             m_attributes,
    output wire [31:0]             m_bounds,

    output reg                     w_bad_pointer,
    output reg                     w_jumps,       // through a pointer with its mark
    output reg  [1:0]              w_vetoed,      // for each register file: that, or not in use
    output wire [4:0]              w_pointer_trap
);

  localparam A = `OSE_ADDRESS_BITS;

  // An entry is the generation, seven bits of attributes, and the bounds.
  localparam TOP = (32 - A - `OSE_DESCRIPTOR_BITS) + 7 + 32 - 1;

  // The runtime never uses a descriptor in the cycle after writing it.
  (* no_rw_check *) reg [TOP:0] entries[0:(1 << `OSE_DESCRIPTOR_BITS) - 1];

  reg [TOP:0]         m_descriptor;
  reg [4:0]           m_type;
  reg                 m_accesses, m_typed_advance, m_far_advance, m_jumps, m_indexed;

  always @(posedge clk) begin
    m_descriptor <= entries[x_a[`OSE_PTR_DESCRIPTOR]];
    if (m_sets_descriptor)
      entries[m_a[`OSE_PTR_DESCRIPTOR]] <=
          {m_a[`OSE_PTR_GENERATION], m_new_attributes, m_new_bounds};

    m_a             <= x_a;
    m_type          <= x_type;
    m_accesses      <= x_loads || x_stores;
    m_stores        <= x_stores;
    m_typed_advance <= x_advances && x_typed;
    m_far_advance   <= x_advances && x_device;
    m_jumps         <= x_jumps;
    m_indexed       <= x_indexed;
  end

  assign m_attributes = {m_descriptor[TOP:39], {A + `OSE_DESCRIPTOR_BITS - 7{1'b0}},
                         m_descriptor[38:32]};
  assign m_bounds     = m_descriptor[31:0];

  wire [A-2:0] from_base = {1'b0, m_last_byte[A-1:2]} +
                           {1'b0, m_bounds[`OSE_DESCRIPTOR_MINUS_BASE]};
  wire [A:0]   from_end  = {1'b0, m_last_byte} + {1'b0, m_bounds[`OSE_DESCRIPTOR_MINUS_END]};
  wire         in_bounds = from_base[A-2] && !from_end[A];
  wire unused_distances = &{from_base[A-3:0], from_end[A-1:0]};

  wire alive, right_type;
  wire alive_uncut      = m_attributes[`OSE_PTR_GENERATION] == m_a[`OSE_PTR_GENERATION];
  wire right_type_uncut = m_attributes[`OSE_DESCRIPTOR_TYPE] == m_type;
  osecpu_cut cut_alive (alive_uncut, alive);
  osecpu_cut cut_right_type (right_type_uncut, right_type);
  wire forbidden = m_misaligned || m_stores && m_attributes[`OSE_DESCRIPTOR_READ_ONLY];

  // A dead pointer may move: its descriptor may have another type by now, and nothing revives it.
  // A short step changes the bits above the address by one at most, so the lowest of them tells.
  wire strayed;
  wire strayed_uncut = m_long_step || m_advanced != m_a[A] || m_indexed && m_wrapped;
  osecpu_cut cut_strayed (strayed_uncut, strayed);
  assign m_still_pointer = m_is_pointer && !strayed && (right_type || !alive);

  wire may_store, stores;
  wire may_store_uncut = m_valid && m_stores && !m_store_refused && m_is_pointer && !m_wrapped &&
                         !forbidden;
  wire stores_uncut    = may_store && alive && right_type && !w_fault;
  osecpu_cut cut_may_store (may_store_uncut, may_store);
  osecpu_cut cut_stores (stores_uncut, stores);
  assign m_writes_memory = stores && in_bounds && !m_device;
  assign m_writes_device = stores && in_bounds && m_posts;

  wire follows   = m_accesses || m_jumps;
  wire must_stay = m_typed_advance || m_far_advance && m_is_pointer;
  wire wrong_descriptor, misused, wrong_use, checks_bounds, bad;
  wire wrong_descriptor_uncut = follows && !(alive && right_type) ||
                                m_typed_advance && alive && !right_type;
  wire misused_uncut = (follows || m_typed_advance) && !m_is_pointer ||
                       m_accesses && (m_wrapped || forbidden);
  wire wrong_use_uncut     = misused || must_stay && strayed;
  wire checks_bounds_uncut = m_valid && !w_fault && m_accesses;
  wire bad_uncut           = m_valid && !w_fault && (wrong_descriptor || wrong_use);
  osecpu_cut cut_wrong_descriptor (wrong_descriptor_uncut, wrong_descriptor);
  osecpu_cut cut_misused (misused_uncut, misused);
  osecpu_cut cut_wrong_use (wrong_use_uncut, wrong_use);
  osecpu_cut cut_checks_bounds (checks_bounds_uncut, checks_bounds);
  osecpu_cut cut_bad (bad_uncut, bad);

  wire [1:0] vetoed;
  wire [1:0] vetoed_uncut = {2{wrong_descriptor || wrong_use}} | {!handling, handling};
  osecpu_cut #(2) cut_vetoed (vetoed_uncut, vetoed);

  // A store is either written or refused.
  `OSE_ASSERT(!((m_writes_memory || m_writes_device) && bad))

  reg w_is_pointer, w_dead, w_right_type, w_forbidden, w_stack;

  always @(posedge clk) begin
    w_bad_pointer <= bad || checks_bounds && !in_bounds;
    w_vetoed      <= vetoed | {2{m_accesses && !in_bounds}};
    w_is_pointer  <= m_is_pointer;
    w_jumps       <= m_is_pointer && m_jumps;
    w_dead        <= !alive && m_accesses;
    w_right_type  <= right_type && alive || !alive && !m_jumps;
    w_forbidden   <= m_accesses && in_bounds && !m_wrapped;
    w_stack       <= m_attributes[`OSE_DESCRIPTOR_STACK];
  end

  assign w_pointer_trap = !w_is_pointer ? `OSE_TRAP_TYP_MISMATCH :
                          w_dead        ? `OSE_TRAP_DEAD_PTR :
                          !w_right_type ? `OSE_TRAP_TYP_MISMATCH :
                          w_forbidden   ? `OSE_TRAP_BAD_ACCESS :
                          w_stack       ? `OSE_TRAP_STACK_ALLOC_ERROR : `OSE_TRAP_PTR_RANGE_OVER;

endmodule
