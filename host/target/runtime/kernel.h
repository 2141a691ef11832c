// The kernel's registers. contexts.h has K15, and K36 to K3B.
#pragma once

#include "layout.h"
#include "protocol.h"
#include "shared.h"

#define t0 K00
#define t1 K01
#define t2 K02
#define t3 K03
#define t4 K04
#define t5 K05
#define t6 K06
#define t7 K07
#define t8 K08
#define t9 K09
#define t10 K0A
#define t11 K0B
#define t12 K0C
#define t13 K0D

#define back0 K0E
#define back1 K0F
#define back2 K10
#define back3 K11

#define zero K12 // ZERO_REGISTER
#define root K13        // points to DATA_BASE
#define pointer_tag K14 // POINTER_TAG

// The cable; w0 to w2 are its own temporaries
#define w0 K16
#define w1 K17
#define w2 K18
#define prime K19
#define hash_in K1A
#define frame_end K1B // where the next byte goes
#define units_sent K1C
#define units_acked K1D
#define busy K1E // a message is half made

// System calls: what the host last saw, and the message of points that is being extended
#define last_value(n) K2##n // of R3n, for n from 0 to 4
#define last_site K25
#define colour_step K26
#define points_at K27
#define points_kind K28 // or 0 if no message can be extended
#define points_header K29
#define stop_call K2A

// The heap, in bytes from DATA_BASE, and the descriptors
#define heap_start K2B
#define heap_end K1F
#define free_descriptor K2C   // the first of the list, or 0; see heap.h
#define spare_descriptors K2D // how many are free, less SPARE_BIAS

// The part of the stack that the running context can reach, in bytes from DATA_BASE; its locals
#define stack_top K32
#define stack_floor K33 // or the heap's end, if that is higher
#define stack_base K34  // points to DATA_BASE, under the stack's descriptor
#define live_locals K35

// Constants of the heap's quick paths
#define last_generation K2E // as a pointer holds it
#define small_limit K2F     // SMALL_LIMIT
#define first_object K30    // the address of the object in a block at offset 0
#define bounds_key K31      // less an object's bounds, it is the block, above the end + 11

#ifndef IN_LOADER
        temporaries t0..t13, w0..w2
        backs back0..back3
#endif

#define NEEDS(bits) (PUT(OSE_WIDTH, bits) | PUT(OSE_CHECK_TAGS, 1) | PUT(OSE_PROBE, 1))

#define MOVE_WORD \
  (PUT(OSE_POINTER, 1) | PUT(OSE_FORM, OSE_FORM_REGISTER) | PUT(OSE_USE, OSE_USE_MOVE))

#define RAISE(trap) li t0, OSE_TRAP_##trap; jump trap_at_site

// Gives the cause in t0, the word's address in t1, and in t4 and t5 what get_fault and get_pointer
// gave. A miss must leave those registers alone.
#define READ_FAULT \
  get_pointer w0; get_fault w1; srl w2, w1, FIELD_LOW(OSE_FAULT_TRAP); \
  and w2, w2, FIELD_ONES(OSE_FAULT_TRAP); beq w2, OSE_TRAP_DEAD_PTR, dead_or_absent, UNLIKELY; \
  SPLIT_FAULT(w2)
#define SPLIT_FAULT(cause) \
  sll t1, w1, 32 - OSE_CODE_BITS; move t0, cause; move t4, w1; srl t1, t1, 32 - OSE_CODE_BITS; \
  move t5, w0

#define SET_CONTROL(bit) li w0, PUT(OSE_CONTROL_##bit, 1); out OSE_PORT_CONTROL, w0
#define CLEAR_CONTROL(bit) li w0, PUT(OSE_CONTROL_##bit, 1) << 4; out OSE_PORT_CONTROL, w0

// These compute something that gives the old answers again. A division by 0 gives a quotient of
// all ones, and the dividend as remainder.
#define RESTORE_HIGH(high, a, b) add a, high, 1; li b, -1; mul a, a, b
#define RESTORE_DIVIDER(quotient, remainder, a, b) \
  add b, remainder, 1; mul a, quotient, b; add a, a, remainder; bne quotient, -1, 9f, LIKELY; \
  move a, remainder; li b, 0; 9: divide a, b
#define PUT_BYTE(value) sb value, frame_end, 0; advance frame_end, frame_end, 1
#define NO_BYTE 256 // from OSE_PORT_RECEIVE
#define WAIT_FOR_BYTE(into) \
  9: in into, OSE_PORT_RECEIVE; and w0, into, NO_BYTE; bne w0, 0, 9b, UNLIKELY
#define PAUSE_SOON li w0, -1; sw w0, root, AT_WATCH_SPAN; sw zero, root, AT_WATCH_STACK
#define LONGEST_MESSAGE 64

#define ONE_GENERATION PUT(OSE_PTR_GENERATION, 1)
#define ONE_DESCRIPTOR PUT(OSE_PTR_DESCRIPTOR, 1)
#define ATTRIBUTE_BITS (PUT(OSE_DESCRIPTOR_STACK, 1) * 2 - 1)

// Between a pointer's name and the number that stands for it in the list of free descriptors
#define NUMBER_OF(into, pointer) srl into, pointer, OSE_ADDRESS_BITS
#define NAME_OF(into, number) sll into, number, OSE_ADDRESS_BITS

#define WITHOUT_GENERATION(into, pointer) \
  sll into, pointer, FIELD_BITS(OSE_PTR_GENERATION); srl into, into, FIELD_BITS(OSE_PTR_GENERATION)

// Gives in w1 and w2 the two words of the pointer's descriptor, as if all were in the core's table.
#define LOOK_UP(pointer) or w0, pointer, zero; call back0, look_up

// A pointer's address, and the log2 of the bytes that an element of a type code takes
#define ADDRESS_OF(into, pointer) sll into, pointer, NAME_BITS; srl into, into, NAME_BITS
#define SCALE_OF(into, type) srl into, type, 3; bne into, 3, 9f, LIKELY; li into, 2; 9:

// The rows of the register file, as privileged code numbers them
#define FIRST_PROGRAM_ROW 64
#define FIRST_CONTEXT_ROW OSE_FIRST_BASE
#define ROW_BITS 8
#define LAST_ROW 255
