// C's constants in the flash; translate/flash_constants.c lays them out. Their descriptors keep the
// generation 0, which no pointer has. So each access faults, and the kernel does the word's work,
// with the checks that the core would make. It cannot read the code memory, so it finds the word in
// the flash too.
#include "constants.h"

        uses lines

#define saved_high t13
#define reader t12 // the address of the word that faulted
#define word t10
#define base t6
#define step t7
#define value t8

// Privileged code sees the program's bank as the last, and its own as the first.
#define PROGRAM_BANK OSE_BANK_KERNEL
#define MOVE_FROM_PROGRAM(number) (MOVE_WORD | PUT(OSE_BANK, PROGRAM_BANK) | PUT(OSE_DEST, number))
#define FIELD_OF(into, field) srl into, word, FIELD_LOW(field); and into, into, FIELD_ONES(field)
#define PATCH(label, with) point back0, 9f; point t0, label; set_code t0, with; 9:

// Takes what READ_FAULT gives. A gate that only reads has a hook in constant_calls.s, so one that
// faults was about to write.
handler constant_fault
        UNLESS_CONSTANT(t5, t2, t3, report_fault)
        lw t2, root, AT_PROGRAM
        NUMBER_OF(name, t5)
        li t0, OSE_TRAP_BAD_ACCESS
        bltu t1, t2, report_fault, UNLIKELY
        li t0, OSE_TRAP_NOT_IN_HANDLER
        beq prime, 0, report_fault, UNLIKELY // which is the second file's mark
constant_misses:                        // the profiler watches this word
        get_high saved_high
        move reader, t1
        IF_FLASH_IS_WRITING(run_again)
        lw t2, root, AT_LAST_READER
        lw t3, root, AT_LAST_CONSTANT
        bne reader, t2, prepare_for_word, UNLIKELY
word_prepared:
        bne name, t3, fetch_record, UNLIKELY

// Each `li` here is replaced for the word at hand.
take_base:
        li base, 0
take_step:
        li step, 0
        lbu t2, root, AT_READER_SCALE
        lw t3, root, AT_READER_OFFSET
        sll t4, step, t2
        lw t0, root, AT_CONSTANT + CONSTANT_START
        sra t2, t4, t2
        add t4, t4, t3
        add value, base, t4
        lbu t3, root, AT_READER_FORM
        sub t0, value, t0
        lw t1, root, AT_CONSTANT + CONSTANT_SIZE
        lbu t4, root, AT_READER_BYTES
        beq t3, OSE_FORM_ADVANCE, carry_pointer, UNLIKELY
        bne t2, step, outside_constant, UNLIKELY
        or t2, t0, t4
        bgeu t2, t1, outside_constant, UNLIKELY
        and t4, t4, t0
        lw t1, root, AT_CONSTANT + CONSTANT_PLACE
        or t4, t4, t3
        bne t4, 0, constant_misused, UNLIKELY // by a store, or without alignment
        add t0, t0, t1
        call back1, fetch_line
        beq t0, 0, constant_is_damaged, UNLIKELY
load_value:
        li value, 0
give_value:
        li value, 0
        END_READING
        add t1, reader, 1
        RESTORE_HIGH(saved_high, t0, t2)
        set_tag t1, t1, pointer_tag
        leave t1

// It stays a pointer as near to a large constant as it would to any object.
carry_pointer:
        bne t2, step, give_value
        li t2, CONSTANT_MARGIN
        add t1, t1, t2
        add t0, t0, t2
        add t1, t1, t2
        bgeu t0, t1, give_value
        set_tag value, value, pointer_tag
        jump give_value

constant_misused:
        li t0, OSE_TRAP_BAD_ACCESS
        jump blame_reader
outside_constant:
        li t0, OSE_TRAP_PTR_RANGE_OVER
        jump blame_reader
constant_is_damaged:
        li t0, OSE_TRAP_FLASH_DAMAGED
        jump blame_reader
constant_has_no_type:
        li t0, OSE_TRAP_TYP_MISMATCH
blame_reader:
        move t1, reader
        jump report_fault

fetch_record:
        call back2, open_constant
        bne t0, 0, take_base, LIKELY
        jump constant_is_damaged

// Makes that constant's record the one at hand. Gives 0 if it is damaged.
routine open_constant, back2 takes name gives t0 spoils t1..t5, w0..w2
        and t1, name, DESCRIPTOR_COUNT - 1
        srl t2, name, OSE_DESCRIPTOR_BITS
        sll t1, t1, CONSTANT_GENERATION_BITS
        and t2, t2, (1 << CONSTANT_GENERATION_BITS) - 1
        or t1, t1, t2
        lw t0, root, AT_CONSTANT_RECORDS
        sll t1, t1, CONSTANT_RECORD_BITS
        add t0, t0, t1
        call back1, fetch_line
        beq t0, 0, 1f, UNLIKELY
        lw t1, t0, CONSTANT_START
        lw t2, t0, CONSTANT_SIZE
        lw t3, t0, CONSTANT_PLACE
        sw t1, root, AT_CONSTANT + CONSTANT_START
        sw t2, root, AT_CONSTANT + CONSTANT_SIZE
        sw t3, root, AT_CONSTANT + CONSTANT_PLACE
        sw name, root, AT_LAST_CONSTANT
1:      jump back2

prepare_for_word:
        move t0, reader
        hook call back0, linear_address
        lw t1, root, AT_PAGES
        sll t0, t0, 2
        add t0, t0, t1
        call back1, fetch_line
        beq t0, 0, constant_is_damaged, UNLIKELY
        lw word, t0, 0
        FIELD_OF(t2, OSE_BANK)
        bne t2, OSE_BANK_R, constant_has_no_type, UNLIKELY
        FIELD_OF(t1, OSE_FORM)
        FIELD_OF(t2, OSE_B)
        FIELD_OF(t3, OSE_DEST)
        li t4, 0
        beq t1, OSE_FORM_REGISTER, word_has_index

// t1 is the form, t2 the destination, t3 the access, t4 the scale, t5 the offset, t6 the index.
        li t6, 32 - FIELD_BITS(OSE_RAW_OFFSET)
        bne t1, OSE_FORM_ADVANCE, 1f, LIKELY
        li t6, 32 - FIELD_BITS(OSE_IMM)
1:      sll t5, word, t6
        sra t5, t5, t6
        li t6, MOVE_WORD | PUT(OSE_A, ZERO_REGISTER) | PUT(OSE_DEST, 7)
        jump word_decoded
word_has_index:
        li t6, MOVE_FROM_PROGRAM(7)
        sll t5, t2, FIELD_LOW(OSE_A)
        move t2, t3
        or t6, t6, t5
        and t3, word, FIELD_ONES(OSE_ACCESS)
        FIELD_OF(t0, OSE_USE)
        li t5, 0
        li t1, OSE_FORM_ADVANCE
        beq t0, OSE_USE_ADVANCE, word_decoded, UNLIKELY
        FIELD_OF(t4, OSE_ACCESS_SCALE)
        bne t0, OSE_USE_LOAD, word_decoded, UNLIKELY
        li t1, OSE_FORM_LOAD
word_decoded:
        sb t1, root, AT_READER_FORM
        sb t4, root, AT_READER_SCALE
        sw t5, root, AT_READER_OFFSET
        PATCH(take_step, t6)
        srl t4, t3, FIELD_LOW(OSE_ACCESS_SIZE)
        li t5, -1
        sll t5, t5, t4
        and t3, t3, PUT(OSE_ACCESS_SIZE, 3) | PUT(OSE_ACCESS_SIGNED, 1)
        xor t5, t5, -1
        sll t3, t3, FIELD_LOW(OSE_DEST)
        and t5, t5, 3
        sb t5, root, AT_READER_BYTES
        li t4, PUT(OSE_POINTER, 1) | PUT(OSE_FORM, OSE_FORM_LOAD) | PUT(OSE_B, 8) // from t0
        or t3, t3, t4
        PATCH(load_value, t3)
        li t4, MOVE_WORD | PUT(OSE_A, 8) | PUT(OSE_MOVE_BANK, PROGRAM_BANK)
        sll t2, t2, FIELD_LOW(OSE_DEST)
        li t3, PUT(OSE_A, FIELD_ONES(OSE_A))
        or t2, t2, t4
        PATCH(give_value, t2)
        li t4, MOVE_FROM_PROGRAM(6)
        and t3, t3, word
        or t3, t3, t4
        PATCH(take_base, t3)
        sw reader, root, AT_LAST_READER
        lw t3, root, AT_LAST_CONSTANT
        jump word_prepared

// A large constant's pointer has left the addresses of one of its names.
handler pointer_leaves_name
        bne t0, OSE_TRAP_PTR_RANGE_OVER, pointer_has_not_left, LIKELY
        jump constant_fault

// It is alive, and has no bounds in memory.
handler look_up_constant
        UNLESS_CONSTANT(w0, w1, w2, look_up_table)
        and w1, w0, ~ATTRIBUTE_BITS
        li w2, 0
        or w1, w1, OSE_TYPE_RAW | PUT(OSE_DESCRIPTOR_READ_ONLY, 1)
        jump back0

handler sweep_constant
        UNLESS_CONSTANT(t0, t6, t7, is_stale)
        jump not_stale
