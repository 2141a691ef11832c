// Registers chosen at run time, by writing the `move` that names them. t1 is the register, numbered
// as privileged code sees it.

routine read_row, back1 takes t1 gives t0 spoils w0..w2
        srl w0, t1, 6
        and w1, t1, 63
        sll w0, w0, FIELD_LOW(OSE_BANK)
        sll w1, w1, FIELD_LOW(OSE_A)
        jump patch_move

routine write_row, back1 takes t0, t1 gives t0 spoils w0..w2
        and w1, t1, 63
        srl w0, t1, 6
        sll w1, w1, FIELD_LOW(OSE_DEST)
patch_move:
        li w2, MOVE_WORD
        or w0, w0, w1
        or w0, w0, w2
        point back0, patched_move
        set_code back0, w0
patched_move:
        li t0, 0                        // never runs as it stands
        jump back1
