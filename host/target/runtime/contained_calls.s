// The host would end the run to say what is wrong with a system call. Within a context that is
// a trap like any other.
#include "calls.h"
#include "contexts.h"

        uses calls
        uses contexts

// Goes to `otherwise` in the first context of one of the main compartment's threads.
#define IF_CONTAINED(otherwise) \
  advance t1, root, stack_top; lbu t1, t1, RECORD_KIND; and t1, t1, KIND_FIRST; \
  bne compartment, MAIN_COMPARTMENT, 9f; bne t1, 0, otherwise; 9:

handler contain_narrow_argument
        IF_CONTAINED(report_narrow_argument)
        jump trap_at_site

routine contain_last_call, back0 takes number spoils t0..t2
        beq number, CALL_EXIT, call_granted
        IF_CONTAINED(call_granted)
        move t0, R32
        bne number, CALL_SLEEP, 1f
        bne t0, -1, 1f
        beq compartment, MAIN_COMPARTMENT, call_granted
        li t1, 0
        FIND_COMPARTMENT(t2, compartment)
        lw t0, t2, FIELD(IS_GUEST)
        bne t0, 0, end_guest
1:      RAISE(API_ERROR)

// So a call there waits to hear whether it is refused, unless the kernel can tell that it is not.
routine contain_call, back0 takes number, header gives header spoils t0, t1
        IF_CONTAINED(call_granted)
        move t0, R31
        beq number, CALL_SLEEP, 1f
        add t1, number, -CALL_WRITE
        bne t1, 0, 2f
        or t0, t0, t0, NEEDS(16)
        add t0, t0, -1
        bgeu t0, 2, 2f
1:      or t0, t0, t0, NEEDS(16)
        jump back0
2:      or header, header, CALL_WAITS
        jump back0

handler contain_point
        IF_CONTAINED(may_pack_point)
        jump any_call

handler send_point_at_once
        and t0, header, CALL_WAITS
        bne t0, 0, send_arrays
        jump may_hold_point

routine take_refusal, back0 takes t3 spoils t0
        bne t3, PACKET_REFUSED, call_granted, LIKELY
        lw t0, root, AT_REPLY
        jump trap_at_site

// Traps unless the running compartment may make this call. A guest's exit only returns.
routine require_call, back0 takes number spoils t0..t2
        beq compartment, MAIN_COMPARTMENT, call_granted
        FIND_COMPARTMENT(t2, compartment)
        lw t0, t2, FIELD(IS_GUEST)
        lw t2, t2, FIELD(CALLS)
        move t1, R31
        bne number, CALL_EXIT, 1f, LIKELY
        bne t0, 0, end_guest
1:      lhu t0, root, t2, 0
        add t2, t2, 2
        beq t0, 0, 2f, UNLIKELY
        bne t0, number, 1b
call_granted:
        jump back0
2:      RAISE(NOT_GRANTED)

// Takes its status in t1.
end_guest:
        or t1, t1, t1, NEEDS(32)
        li busy, 0
        jump end_context
