// drawPoint in raster order. If a point differs from the last call only in being one further right
// and in its colour, it takes three bytes at most, and often none.
#include "calls.h"

#define colour t2
#define kind t3
#define BYTE_IF_CHANGED(n) \
        and t1, t0, 255; srl t0, t0, 8; beq t1, 0, HERE + 2; or kind, kind, 1 << n
#define PUT_IF_SENT(n) \
        and t1, kind, 1 << n; beq t1, 0, HERE + 3; PUT_BYTE(colour); srl colour, colour, 8

next_point:
        or t5, site, zero
        bne t5, last_site, any_call, UNLIKELY
        beq t5, 0, any_call, UNLIKELY
        move colour, R32
        get_tag t4, colour
        move t1, R31
        move t3, R33
        move t5, R34
        or t1, t1, t1, NEEDS(16)
        or t3, t3, t3, NEEDS(16)
        or t5, t5, t5, NEEDS(16)
        add t3, t3, -1
        bne t3, last_value(3), any_call, UNLIKELY
        bne t5, last_value(4), any_call, UNLIKELY
        bne t1, last_value(1), any_call, UNLIKELY
        bne t4, last_tag(2), any_call, UNLIKELY
        bne number, last_value(0), any_call, UNLIKELY

        or colour, colour, zero
        sub t4, colour, last_value(2)
        li kind, MESSAGE_STEPS
        beq t4, colour_step, kind_known, LIKELY
        xor t0, colour, last_value(2)
        srl t1, t0, 24
        li kind, MESSAGE_POINTS
        bne t1, 0, any_call, UNLIKELY
        move colour_step, t4
        BYTE_IF_CHANGED(0)
        BYTE_IF_CHANGED(1)
        BYTE_IF_CHANGED(2)
kind_known:
        move last_value(2), colour
        add last_value(3), last_value(3), 1
        add points_header, points_header, PUT(POINT_COUNT, 1)
        and t1, points_header, PUT(POINT_COUNT, -1)
        bne kind, points_kind, new_points
        beq t1, 0, new_points
        sb points_header, points_at, 0
        bne kind, MESSAGE_STEPS, put_colour
        li busy, 0
        leave site
new_points:
        move points_kind, kind
        move points_header, kind
        move points_at, frame_end
        PUT_BYTE(kind)
        beq kind, MESSAGE_STEPS, call_buffered
put_colour:
        PUT_IF_SENT(0)
        PUT_IF_SENT(1)
        PUT_IF_SENT(2)
        jump call_buffered
