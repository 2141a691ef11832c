// The embedding library, through its public header alone. tests/tooling/test_embed.py builds this.
#include <assert.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <osecpu_sim.h>
#include <stdio.h>
#include <string.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define ON_BOTH(model) for (OsecpuModel model = OSECPU_RTL; (model) <= OSECPU_VM; (model)++)

static const char counting[] = "LIMM(32, R00, 0); next: ADD(32, R00, R00, 1);"
                               "CMPJLE(32, R00, 99999, next); PRINT_DEC(R00);";
static const char endless[] = "LIMM(8, R01, -5); next: JMP(next);";

static bool load(Osecpu *cpu, const char *source) {
  return osecpu_load(cpu, "test.ask", source, strlen(source));
}

static Osecpu *loaded(OsecpuModel model, const char *source) {
  Osecpu *cpu = osecpu_new(model);
  if (!load(cpu, source))
    fail_msg("%s", osecpu_message(cpu));
  return cpu;
}

static OsecpuStatus finish(Osecpu *cpu) {
  return osecpu_run(cpu, OSECPU_TO_THE_END);
}

static const char *taken(Osecpu *cpu, OsecpuStream stream) {
  static char text[256];
  text[osecpu_read(cpu, stream, text, sizeof text - 1)] = '\0';
  return text;
}

TEST(registers_and_output) {
  ON_BOTH(model) {
    Osecpu *cpu = loaded(model, "LIMM(8, R01, -5); LIMM(80, R02, 1); SHL(80, R02, R02, 70);"
                                "SUB(80, R02, R02, 3); PRINT(\"hi\");");
    assert_int_equal(osecpu_register_width(cpu, 1), 0);
    assert_int_equal(finish(cpu), OSECPU_EXITED);
    assert_string_equal(taken(cpu, OSECPU_STDOUT), "hi\n");
    assert_int_equal(osecpu_register(cpu, 1), -5);
    assert_int_equal(osecpu_register_width(cpu, 1), 8);
    assert_int_equal(osecpu_register(cpu, 2), -3);
    char text[32];
    assert_int_equal(osecpu_register_text(cpu, 2, text, sizeof text), 22);
    assert_string_equal(text, "1180591620717411303421");
    assert_int_equal(osecpu_register_width(cpu, -1) | osecpu_register_width(cpu, 1000), 0);
    assert_null(osecpu_trap(cpu));
    osecpu_free(cpu);
  }
}

TEST(a_trap_has_its_place) {
  ON_BOTH(model) {
    Osecpu *cpu = loaded(model, "LIMM(32, R00, 0);\nDIV(32, R00, R00, R00);");
    assert_int_equal(finish(cpu), OSECPU_TRAPPED);
    assert_int_equal(finish(cpu), OSECPU_TRAPPED);
    assert_string_equal(osecpu_trap(cpu), "DIVISION_BY_ZERO");
    assert_string_equal(osecpu_trap_file(cpu), "test.ask");
    assert_int_equal(osecpu_trap_line(cpu), 2);
    assert_non_null(strstr(osecpu_message(cpu), "test.ask:2: trap: DIVISION_BY_ZERO"));
    osecpu_free(cpu);
  }
}

TEST(failures_name_their_cause) {
  assert_null(osecpu_new((OsecpuModel)3));
  Osecpu *cpu = osecpu_new(OSECPU_RTL);
  assert_int_equal(finish(cpu), OSECPU_FAILED);
  assert_non_null(strstr(osecpu_message(cpu), "no program"));
  assert_false(osecpu_load_file(cpu, "missing.bin"));
  assert_non_null(strstr(osecpu_message(cpu), "missing.bin: error: cannot open"));
  assert_false(osecpu_load(cpu, "a.c", "", 0));
  assert_false(load(cpu, "ADD(;"));
  assert_int_equal(finish(cpu), OSECPU_FAILED);
  assert_non_null(strstr(osecpu_message(cpu), "test.ask:1:"));
  osecpu_set_waves(cpu, "missing/waves.vcd");
  assert_false(load(cpu, counting));
  assert_non_null(strstr(osecpu_message(cpu), "cannot write"));
  osecpu_set_waves(cpu, NULL);
  assert_true(load(cpu, counting));
  assert_string_equal(osecpu_message(cpu), "");
  osecpu_free(cpu);
}

TEST(pauses_are_exact_and_change_nothing) {
  Osecpu *whole = loaded(OSECPU_RTL, counting), *sliced = loaded(OSECPU_RTL, counting);
  assert_int_equal(osecpu_run(sliced, 0), OSECPU_PAUSED);
  assert_int_equal(finish(whole), OSECPU_EXITED);
  uint64_t cycles = osecpu_cycles(whole), time = 0;
  osecpu_free(whole);
  for (uint64_t slice = 1; osecpu_run(sliced, slice) == OSECPU_PAUSED; slice++)
    assert_int_equal(osecpu_time(sliced), time += slice);
  assert_in_range(cycles, 200000, osecpu_time(sliced));
  assert_int_equal(osecpu_cycles(sliced), cycles);
  assert_string_equal(taken(sliced, OSECPU_STDOUT), "100000\n");
  osecpu_free(sliced);
}

TEST(an_endless_program_is_stopped_replaced_or_freed) {
  ON_BOTH(model) {
    Osecpu *cpu = loaded(model, endless);
    assert_int_equal(osecpu_run(cpu, 50000), OSECPU_PAUSED);
    assert_in_range(osecpu_time(cpu), 50000, 50000 + 16384);
    assert_int_equal(osecpu_stop(cpu), OSECPU_STOPPED);
    assert_int_equal(osecpu_register(cpu, 1), -5);
    for (int i = 0; i < 2; i++)
      assert_true(load(cpu, endless) && osecpu_run(cpu, i) == OSECPU_PAUSED);
    osecpu_free(cpu);
  }
}

TEST(c_takes_input_and_arguments) {
  FILE *file = fopen("echo.c", "w");
  assert(file);
  fputs("#include <stdio.h>\nint main(int argc, char **argv) { fputs(argv[1], stderr);"
        "for (int c; (c = getchar()) != EOF; fflush(stdout)) putchar(c + 1); return 300; }",
        file);
  fclose(file);
  ON_BOTH(model) {
    Osecpu *cpu = osecpu_new(model);
    osecpu_set_arguments(cpu, (const char *[]){"word", NULL});
    assert_true(osecpu_load_file(cpu, "echo.c"));
    assert_int_equal(finish(cpu), OSECPU_NEEDS_INPUT);
    assert_string_equal(taken(cpu, OSECPU_STDERR), "word");
    osecpu_write(cpu, "HAL", 3);
    assert_int_equal(finish(cpu), OSECPU_NEEDS_INPUT);
    assert_string_equal(taken(cpu, OSECPU_STDOUT), "IBM");
    osecpu_end_input(cpu);
    assert_int_equal(finish(cpu), OSECPU_EXITED);
    assert_int_equal(osecpu_exit_code(cpu), 300);
    osecpu_free(cpu);
  }
}

TEST(unread_output_is_bounded) {
  Osecpu *cpu =
      loaded(OSECPU_VM, "next: PRINT(\"0123456789012345678901234567890123\"); JMP(next);");
  assert_int_equal(finish(cpu), OSECPU_NEEDS_READER);
  uint64_t time = osecpu_time(cpu);
  assert_int_equal(finish(cpu), OSECPU_NEEDS_READER);
  assert_int_equal(osecpu_time(cpu), time);
  while (*taken(cpu, OSECPU_STDOUT)) {
  }
  assert_int_equal(osecpu_run(cpu, 1), OSECPU_PAUSED);
  osecpu_free(cpu);
}

TEST(pins_go_both_ways) {
  for (OsecpuModel model = OSECPU_RTL; model <= OSECPU_BOARD; model++) {
    Osecpu *cpu =
        loaded(model, "DEVICE(leds); DEVICE(buttons); DEVICE(pmod0); DEVICE(pmod1);"
                      "LIMM(32, R00, 255); PADD(32, P05, SINT32, P04, 2);"
                      "SMEM(32, R00, SINT32, P05); PADD(32, P05, SINT32, P04, 1);"
                      "next: LMEM(32, R00, SINT32, P02); SMEM(32, R00, SINT32, P01);"
                      "LMEM(32, R00, SINT32, P03); SMEM(32, R00, SINT32, P05); JMP(next);");
    osecpu_run(cpu, model == OSECPU_BOARD ? 4000000 : 10000);
    for (unsigned level = 1; level < 16; level += 7) {
      osecpu_set_buttons(cpu, level);
      osecpu_set_pmod(cpu, 0x80 | level);
      assert_int_equal(osecpu_run(cpu, 2000), OSECPU_PAUSED);
      assert_int_equal(osecpu_leds(cpu), level);
      assert_int_equal(osecpu_pmod(cpu), (0x80 | level) << 8);
    }
    assert_int_equal(osecpu_pmod_drives(cpu), 0xFF00);
    osecpu_free(cpu);
  }
}

static bool doubler(void *context, uint32_t address, bool writes, uint32_t *data) {
  uint32_t *held = context;
  if (writes)
    *held = *data;
  *data = 2 * *held;
  return address == 4096;
}

TEST(the_user_answers_the_bus) {
  uint32_t held = 0;
  Osecpu *cpu = osecpu_new(OSECPU_RTL);
  osecpu_set_bus(cpu, doubler, &held);
  load(cpu,
       "DEVICE(wishbone1); LIMM(32, R00, 21); SMEM(32, R00, SINT32, P01);"
       "LMEM(32, R01, SINT32, P01); PADD(32, P02, SINT32, P01, 1); LMEM(32, R02, SINT32, P02);");
  for (uint64_t time = 1; osecpu_run(cpu, 1) == OSECPU_PAUSED; time++)
    assert_int_equal(osecpu_time(cpu), time);
  assert_string_equal(osecpu_trap(cpu), "BUS_ERROR");
  assert_int_equal(osecpu_register(cpu, 1), 42);
  osecpu_free(cpu);
}

// A store raises the interrupt, and a load takes it back.
static bool doorbell(void *context, uint32_t address, bool writes, uint32_t *data) {
  static unsigned lanes;
  lanes = writes ? osecpu_bus_lanes(context) : lanes;
  osecpu_set_interrupt(context, writes);
  *data = lanes;
  return address == 0;
}

TEST(the_user_sees_lanes_and_interrupts) {
  FILE *source = fopen("bell.c", "w");
  assert(source);
  fputs("#include <osecpu_board.h>\n"
        "extern volatile unsigned char bell[4] OSE_DEVICE(wishbone0);"
        "static volatile int rung;"
        "static void answer(void) { rung += *bell; }"
        "int main(void) {"
        "  ose_on_interrupt(OSE_SOURCE_WISHBONE, answer);"
        "  for (bell[2] = 1, ose_timer = 0; ose_timer < 20;) {}"
        "  return rung;"
        "}",
        source);
  fclose(source);
  Osecpu *cpu = osecpu_new(OSECPU_RTL);
  osecpu_set_bus(cpu, doorbell, cpu);
  assert_true(osecpu_load_file(cpu, "bell.c"));
  assert_int_equal(finish(cpu), OSECPU_EXITED);
  assert_int_equal(osecpu_exit_code(cpu), 1 << 2);
  osecpu_free(cpu);
}

// Raises pin 0 at cycle 300, and notes when pin 2 follows.
static void probe(void *context, uint64_t cycle, unsigned levels, OsecpuAnswer *answer) {
  *answer = (OsecpuAnswer){1, cycle >= 300, cycle < 300 ? 300 : answer->due};
  if (levels & 4)
    *(uint64_t *)context = cycle;
}

TEST(parts_are_wired_and_the_power_is_cut) {
  ON_BOTH(model) {
    uint64_t followed_at = 0;
    Osecpu *cpu = osecpu_new(model);
    osecpu_add_part(cpu, 1 | 4, 0, probe, &followed_at);
    assert_true(osecpu_set_bench(
        cpu, (const char *[]){"--part", "wire:from=0,to=2", "--cut-power=900c", NULL}));
    assert_false(osecpu_set_bench(cpu, (const char *[]){"--part", "wire", NULL}));
    assert_string_equal(osecpu_message(cpu), "error: the part wire needs from=");
    assert_true(load(cpu, endless));
    assert_int_equal(finish(cpu), OSECPU_STOPPED);
    assert_int_equal(followed_at, 300);
    assert_true(osecpu_set_bench(cpu, (const char *[]){"--flash-file", "no/such", NULL}));
    assert_false(load(cpu, endless));
    assert_non_null(strstr(osecpu_message(cpu), "no/such: error"));
    osecpu_free(cpu);
  }
}

TEST(a_picture_is_kept) {
  Osecpu *cpu = loaded(OSECPU_RTL, "#include \"osecpu_ask.h\"\n"
                                   "api_openWin(16, 8); api_drawPoint(3, 0x123456, 2, 1);");
  assert_int_equal(finish(cpu), OSECPU_EXITED);
  int width, height;
  const uint32_t *pixels = osecpu_picture(cpu, &width, &height);
  assert_int_equal(width * 100 + height, 1608);
  assert_int_equal(pixels[width + 2], 0x123456);
  osecpu_free(cpu);
}

TEST(a_board_boots_from_its_flash) {
  Osecpu *cpu = loaded(OSECPU_BOARD, "PRINT(\"up\\n\"); DIV(32, R00, R00, R00);");
  assert_int_equal(osecpu_run(cpu, 1234), OSECPU_PAUSED);
  assert_int_equal(osecpu_time(cpu), 1234);
  assert_int_equal(finish(cpu), OSECPU_NEEDS_INPUT);
  assert_non_null(strstr(taken(cpu, OSECPU_STDOUT), "up\r\n[trap DIVISION_BY_ZERO at"));
  assert_true(osecpu_trap_led(cpu));
  osecpu_free(cpu);
}

TEST(a_board_takes_a_stream_of_serial_bytes) {
  Osecpu *cpu = osecpu_new(OSECPU_BOARD);
  assert_int_equal(finish(cpu), OSECPU_NEEDS_INPUT);
  FILE *file = fopen("hello.hex", "r");
  assert(file);
  for (uint32_t word; fscanf(file, "%x", &word) == 1;)
    osecpu_write(cpu, &word, sizeof word);
  fclose(file);
  assert_int_equal(finish(cpu), OSECPU_NEEDS_INPUT);
  static const char ending[] = "= 5050\r\n[exit 0]\r\n";
  char bytes[256]; // the loader's answers come first
  size_t size = osecpu_read(cpu, OSECPU_STDOUT, bytes, sizeof bytes);
  assert_true(size > strlen(ending));
  assert_memory_equal(bytes + size - strlen(ending), ending, strlen(ending));
  osecpu_free(cpu);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(registers_and_output),
      cmocka_unit_test(a_trap_has_its_place),
      cmocka_unit_test(failures_name_their_cause),
      cmocka_unit_test(pauses_are_exact_and_change_nothing),
      cmocka_unit_test(an_endless_program_is_stopped_replaced_or_freed),
      cmocka_unit_test(c_takes_input_and_arguments),
      cmocka_unit_test(unread_output_is_bounded),
      cmocka_unit_test(pins_go_both_ways),
      cmocka_unit_test(the_user_answers_the_bus),
      cmocka_unit_test(the_user_sees_lanes_and_interrupts),
      cmocka_unit_test(parts_are_wired_and_the_power_is_cut),
      cmocka_unit_test(a_picture_is_kept),
      cmocka_unit_test(a_board_boots_from_its_flash),
      cmocka_unit_test(a_board_takes_a_stream_of_serial_bytes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
