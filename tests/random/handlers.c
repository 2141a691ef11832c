#include "tests/random/handlers.h"

#include "front/assemble/assemble.h"
#include "program/opcode.h"
#include "program/verify.h"
#include <string.h>

// The program goes in at the first NOP.
static const char frame[] =
    "JMP(set_up); start: NOP(); JMP(end);\n"
    "LB(1, count); DATA(SINT32, 0);\n"
    "LB(1, shelf); DATA(SINT32, 0, 0);\n"
    "wrong: LIMM(32, R00, 0); DIV(32, R00, R00, R00);\n"
    "#define RETURN PCP(P3F, P30)\n"
    "#define EXPECT(a, b) CMPJNE(a, b, wrong)\n"
    "#define HANDLER(name) LB(1, name); PLIMM(P05, count); LMEM(32, R00, SINT32, P05); "
    "  ADD(32, R00, R00, 37); AND(32, R00, R00, 4095); SMEM(32, R00, SINT32, P05)\n"
    "#define HANDLE(source, name) LIMM(32, R30, source); WADDR(R31, name); "
    "  WRUNTIME(SERVICE_HANDLE)\n"

    "LB(1, idle); RETURN;\n"
    "HANDLER(multiply); MUL(32, R01, R00, -65537); SHL(32, R02, R00, 16); ADD(32, R01, R01, R02);\n"
    "  ADD(32, R01, R01, R00); EXPECT(R01, 0); RETURN;\n"
    "HANDLER(divide); MUL(32, R01, R00, -40503); ADD(32, R02, R00, 3); DIV(32, R03, R01, R02);\n"
    "  MOD(32, R04, R01, R02); MUL(32, R03, R03, R02); ADD(32, R03, R03, R04); EXPECT(R03, R01);\n"
    "  RETURN;\n"
    "HANDLER(floats); CNVIF(64, 32, F01, R00); FLIMM(64, F03, 3); FMUL(64, F05, F01, F03);\n"
    "  FDIV(64, F05, F05, F03); CNVIF(32, 32, F00, R00); FADD(32, F00, F00, F00);\n"
    "  CNVFI(32, 64, R01, F05); CNVFI(32, 32, R02, F00); SUB(32, R02, R02, R01); EXPECT(R02, "
    "R00);\n"
    "  RETURN;\n"
    "HANDLER(frames); OR(32, R01, R00, R00); ENTER(1, 32, 0, 0, 0); PPUSH(P05); PLIMM(P05, "
    "shelf);\n"
    "  LIMM(32, R00, -1); SMEM(32, R00, SINT32, P05); PPOP(P05); LEAVE(1, 32, 0, 0, 0);\n"
    "  LMEM(32, R02, SINT32, P05); EXPECT(R02, R01); EXPECT(R00, R01); RETURN;\n"
    "%s"
    "set_up: HANDLE(0, idle); HANDLE(1, multiply); HANDLE(2, divide); HANDLE(3, floats);\n"
    "  HANDLE(4, frames); HANDLE(5, fifth); HANDLE(6, sixth); LIMM(32, R30, 0); LIMM(32, R31, 0);\n"
    "  JMP(start);\n"
    "end:\n";

// Wide integers and word instructions cannot be mixed.
static const char wide_handlers[] =
    "HANDLER(fifth); SBX(256, R01, R00, 32); SHL(256, R02, R01, 150); ADD(256, R03, R01, 2);\n"
    "  MUL(256, R04, R02, R03); DIV(256, R04, R04, R03); SAR(256, R04, R04, 150);\n"
    "  OR(32, R04, R04, R04); EXPECT(R04, R00); RETURN;\n"
    "HANDLER(sixth); SBX(64, R01, R00, 32); MUL(64, R01, R01, 0x7654321);\n"
    "  DIV(64, R01, R01, 0x7654321); OR(32, R01, R01, R01); EXPECT(R01, R00); RETURN;\n";

static const char word_handlers[] =
    "LB(1, kept); WOBJECT(8, 0, 0);\n"
    "HANDLER(fifth); WADDI(R01, R00, 1); LIMM(32, R02, -1); WMULH(R03, R01, R02); EXPECT(R03, "
    "R00);\n"
    "  WPUT(UINT32, R00, -8); WDIV(R03, R02, R01); WREM(R04, R02, R01); WMUL(R03, R03, R01);\n"
    "  WADD(R03, R03, R04); EXPECT(R03, R02); WGET(UINT32, R01, -8); EXPECT(R01, R00); RETURN;\n"
    "HANDLER(sixth); LIMM(32, R01, " G_STRINGIFY(
        LOCALS_PER_RUN) "); WADDR(R02, kept);\n"
                        "  again: LIMM(32, R30, 12); WRUNTIME(SERVICE_LOCAL); WSTORE(UINT32, R30, "
                        "R02, 4);\n"
                        "  WLOAD(UINT32, R03, R30, 8); EXPECT(R03, 0); WSTORE(UINT32, R00, R30, "
                        "8);\n"
                        "  WLOAD(UINT32, R03, R02, 4); WLOAD(UINT32, R03, R03, 8); EXPECT(R03, "
                        "R00);\n"
                        "  LIMM(32, R30, -1); WRUNTIME(SERVICE_RELEASE); SUB(32, R01, R01, 1); "
                        "CMPJNE(R01, 0, again);\n"
                        "  RETURN;\n";

static const Program *handlers_for(bool is_wide) {
  static Program *assembled[2];
  if (assembled[is_wide])
    return assembled[is_wide];
  g_autofree char *source = g_strdup_printf(frame, is_wide ? wide_handlers : word_handlers);
  g_autoptr(GBytes) text = g_bytes_new_static(source, strlen(source));
  g_autoptr(GError) error = NULL;
  if (!(assembled[is_wide] = assemble_bytes("handlers.oas", text, NULL, &error)))
    g_error("%s", error->message);
  return assembled[is_wide];
}

static void append(Program *to, const Program *from, int first, int end, int first_label) {
  for (int i = first; i < end; i++) {
    Instruction in = *program_at(from, i);
    in.items = in.items ? g_array_copy(in.items) : NULL;
    in.file = in.line = 0;
    if (opcode_has_label(in.op))
      in.label += first_label;
    program_append(to, in);
  }
}

Program *with_handlers(const Program *program) {
  const Program *handlers = handlers_for(program->has_wide);
  int labels = 0, gap = 0;
  for (int i = 0; i < program_length(program); i++)
    if (program_at(program, i)->op == OP_LB)
      labels = MAX(labels, program_at(program, i)->label + 1);
  while (program_at(handlers, gap)->op != OP_NOP)
    gap++;

  Program *whole = program_new(program_name(program), NULL);
  append(whole, handlers, 0, gap, labels);
  append(whole, program, 0, program_length(program), 0);
  append(whole, handlers, gap, program_length(handlers), labels);
  g_autoptr(GError) error = NULL;
  if (!program_verify(whole, &error))
    g_error("%s", error->message);
  return whole;
}
