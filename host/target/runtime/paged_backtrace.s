// A paged program has a rule for each word, in the flash.
#include "contexts.h"
#include "flash.h"

        uses backtrace

handler rule_in_flash
        IF_FLASH_IS_WRITING(rule_in_flash)
        lw t0, root, AT_RULES
        move t6, t3
        move t7, t4
        move t10, t5
        sll t2, t2, 2
        add t0, t0, t2
        call back1, fetch_line
        move t3, t6
        move t4, t7
        move t5, t10
        beq t0, 0, next_context, UNLIKELY
        lw t10, t0, 0
        jump found_rule
