// Which thread runs. They stand in one list, by priority. One that waits is ready when a word has
// changed, so nobody keeps a list of waiters, and a handler wakes a thread by recalling the program.
#include "calls.h"
#include "contexts.h"

        uses contexts
        uses interrupts
        uses switch

#define INTERRUPTS_WORD(name) (4 * OSE_INTERRUPTS_##name)

// Goes to `found` with the first thread that is ready, or that a waiting one's owners lead to; they
// may form a ring. A word that has died counts as changed. Otherwise gives 0. Spoils t0, t2 to t6
// and t8.
#define CHOOSE(found)                                                                              \
        lw t6, root, AT_THREADS;                                                                   \
        li t8, ONE_GENERATION;                                                                     \
7:      lw t2, t6, THREAD_WORD;                 /* for each thread t6 */                           \
        lw t4, root, AT_THREAD_COUNT;                                                              \
        move chosen, t6;                                                                           \
8:      beq t2, 0, found, UNLIKELY;             /* for it, and at most t4 owners */                \
        get_attributes t0, t2;                                                                     \
        lw t3, chosen, THREAD_VALUE;                                                               \
        lw t5, chosen, THREAD_OWNER;                                                               \
        xor t0, t0, t2;                                                                            \
        bltu t0, t8, 6f, LIKELY;                                                                   \
        LOOK_UP(t2);                                                                               \
        xor t0, w1, t2;                                                                            \
        bgeu t0, t8, found;                     /* its word has died */                            \
6:      lw t0, t2, 0;                                                                              \
        add t4, t4, -1;                                                                            \
        bne t0, t3, found, UNLIKELY;            /* or changed */                                   \
        beq t5, 0, 9f, LIKELY;                                                                     \
        lw t2, t5, THREAD_WORD;                                                                    \
        move chosen, t5;                                                                           \
        bne t4, 0, 8b;                                                                             \
9:      lw t6, t6, THREAD_NEXT;                                                                    \
        li chosen, 0;                                                                              \
        bne t6, 0, 7b

// Puts the running thread behind its equals, if it has any.
#define REQUEUE \
  lw t3, thread, THREAD_NEXT; lw t2, thread, THREAD_PRIORITY; beq t3, 0, 9f, UNLIKELY; \
  lw t0, t3, THREAD_PRIORITY; bne t0, t2, 9f, LIKELY; call back0, relist; 9:

routine start_ticks, back0 spoils t0, t1
        lw t1, root, AT_INTERRUPTS
        li t0, 1 << TICK_SOURCE
        sw t0, t1, INTERRUPTS_WORD(PENDING)
        sw t0, t1, INTERRUPTS_WORD(ENABLED)
        jump back0

// In the second file
handler tick
        lw t0, root, AT_TICKS
        SET_CONTROL(RECALL)
        add t0, t0, 1
        sw t0, root, AT_TICKS
        jump go_back

entry gate_ticks
vector gate_ticks_in_handler
        lw t0, root, AT_TICKS
        move R30, t0
        leave site

handler which_thread
        lw t0, thread, THREAD_NUMBER
        move R30, t0
        leave site

// Waits until the word at R30 is not R31, or until the tick R32. R33 is the thread to hurry.
entry gate_await
        move t1, R30
        move t2, R31
        move t3, R32
        move t4, R33
        sw t2, thread, THREAD_VALUE
        bne t1, 0, 1f, LIKELY
        advance t1, thread, THREAD_VALUE
1:      get_attributes t0, t1
        move R30, zero
        xor t0, t0, t1
        srl t0, t0, FIELD_LOW(OSE_PTR_GENERATION)
        bne t0, 0, awaits_stale, UNLIKELY
read_awaited:
        lw t0, t1, 0
        bgeu t1, last_generation, awaits_device, UNLIKELY
        bne t0, t2, awaited, UNLIKELY
        beq t3, 0, 1f, LIKELY
        lw t0, root, AT_TICKS
        sub t0, t0, t3
        bge t0, 0, timed_out, UNLIKELY
1:      li t6, 0
        beq t4, 0, 2f, LIKELY
        advance t6, root, AT_THREADS - THREAD_NEXT
1:      lw t6, t6, THREAD_NEXT
        beq t6, 0, 2f, UNLIKELY
        lw t0, t6, THREAD_NUMBER
        bne t0, t4, 1b
2:      sw t6, thread, THREAD_OWNER
        sw t3, thread, THREAD_DEADLINE
        sw t1, thread, THREAD_WORD
entry gate_yield
        move t0, R39
        sw t0, thread, THREAD_RETURN
        sw zero, thread, THREAD_RESULT
        sw zero, thread, THREAD_PARKED
        PARK
        REQUEUE
run_any_thread:
        CHOOSE(resume)
        lw t1, root, AT_INTERRUPTS
        lw t0, t1, INTERRUPTS_WORD(MASKED)
        bne t0, 0, deadlock, UNLIKELY
threads_idle:
        li thread, 0
        point t0, no_thread_ready
        leave t0
awaits_stale:                           // a pointer that has died, or else the load traps
        get_tag t0, t1
        bne t0, pointer_tag, read_awaited
        LOOK_UP(t1)
        xor t0, w1, t1
        srl t0, t0, FIELD_LOW(OSE_PTR_GENERATION)
        beq t0, 0, read_awaited
        leave site
timed_out:
        li t0, 1
        move R30, t0
awaited:
        leave site
awaits_device:
        RAISE(TYP_MISMATCH)

vector gate_notify_in_handler
        SET_CONTROL(RECALL)
        leave site
entry gate_notify
        or t1, site, zero
        jump look_again

// A system call that has to wait lets the others run until the next tick. The storage also pauses
// between its pages, when it has not found the flash busy; and a write for each byte, which takes
// far less than a tick.
handler call_waits
        lw t0, root, AT_THREAD_COUNT
        add t2, number, -CALL_WRITE
        beq t0, 1, run_again
        beq t2, 0, run_again
        bne t2, CALL_STORAGE - CALL_WRITE, 1f
        move t2, arg1
        bltu t2, 2, run_again
1:      lw t0, root, AT_TICKS
        advance t2, thread, THREAD_VALUE
        add t0, t0, 1
        sw t2, thread, THREAD_WORD
        sw zero, thread, THREAD_OWNER
        bne t0, 0, 1f, LIKELY
        li t0, 1
1:      sw t0, thread, THREAD_DEADLINE
        jump look_again

handler recalled
        lw t8, root, AT_TICKS
        lw t0, root, AT_TICKS_SEEN
        beq thread, 0, recalled_at_rest, UNLIKELY
        beq t8, t0, look_again
        sw stack_top, thread, THREAD_TOP
        call back1, pass_time
        REQUEUE

// The running thread would go on at t1.
look_again:
        CHOOSE(1f)
1:      bne chosen, thread, preempt, LIKELY
        jump go_on

// Only a tick shows whether time will wake a thread.
recalled_at_rest:
        li t9, 1
        beq t8, t0, 1f
        call back1, pass_time
1:      CHOOSE(resume)
        lw t1, root, AT_INTERRUPTS
        lw t0, t1, INTERRUPTS_WORD(ENABLED)
        and t0, t0, ~(1 << TICK_SOURCE)
        or t0, t0, t9
        bne t0, 0, threads_idle
deadlock:
        lw thread, root, AT_THREADS
        lw site, thread, THREAD_SITE
        lw stack, thread, THREAD_STACK
        lw stack_top, thread, THREAD_TOP
        lw compartment, thread, THREAD_COMPARTMENT
        lw t0, thread, THREAD_RETURN
        move R39, t0
        li t0, OSE_TRAP_DEADLOCK
        jump trap_to_host

// Takes the ticks so far. Gives 0 in t9 if no thread has anything to expect from time.
routine pass_time, back1 takes t8 gives t9 spoils t0, t2..t7, w0
        sw t8, root, AT_TICKS_SEEN
        lw t7, root, AT_THREADS
        li t9, 0
1:      hook call back0, spend_cycles
        lw t0, t7, THREAD_WORD
        lw t2, t7, THREAD_DEADLINE
        beq t0, 0, 2f
        beq t2, 0, 2f
        li t9, 1
        sub t2, t8, t2
        blt t2, 0, 2f, LIKELY
        sw zero, t7, THREAD_WORD
        sw t9, t7, THREAD_RESULT
2:      lw t7, t7, THREAD_NEXT
        bne t7, 0, 1b
        jump back1

// Moves the running thread behind its equals.
routine relist, back0 spoils t0, t2..t5
        advance t4, root, AT_THREADS - THREAD_NEXT
1:      move t5, t4
        lw t4, t5, THREAD_NEXT
        lw t3, thread, THREAD_NEXT
        bne t4, thread, 1b, UNLIKELY
        sw t3, t5, THREAD_NEXT
        move t3, thread

// Adds the thread t3.
routine enlist, back0 takes t3 spoils t0, t2, t4, t5
        advance t4, root, AT_THREADS - THREAD_NEXT
        lw t2, t3, THREAD_PRIORITY
1:      move t5, t4
        lw t4, t5, THREAD_NEXT
        beq t4, 0, 2f, UNLIKELY
        lw t0, t4, THREAD_PRIORITY
        bge t0, t2, 1b
2:      sw t4, t3, THREAD_NEXT
        sw t3, t5, THREAD_NEXT
        jump back0

// The core rests without privilege, so that it can be recalled.
        unprivileged
vector no_thread_ready
        jump no_thread_ready
