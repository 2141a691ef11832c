#include "front/cc/link/formats.h"

#include <string.h>

typedef struct {
  bool reals, wide, numbers;
} Needs;

// It may find more than there is, as in "%%f" or a set of scanf's, but never less.
static void read_format(const char *text, size_t length, Needs *needs) {
  g_autofree char *whole = g_strndup(text, length);
  for (const char *at = whole; (at = strchr(at, '%'));) {
    const char *start = ++at, *letter = start + strspn(start, "-+ #'0123456789$.*hljztqL");
    needs->reals |= *letter && strchr("aefgAEFG", *letter);
    needs->numbers |= memchr(start, '$', letter - start) != NULL;
    needs->wide |= *letter && (strchr("CS", *letter) ||
                               (strchr("cs[", *letter) && memchr(start, 'l', letter - start)));
  }
}

// The format comes last but for the variable arguments, or their va_list.
static bool read_call(Value function, Value call, Needs *needs) {
  int index = (int)LLVMCountParams(function) -
              (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)) ? 1 : 2);
  if (!LLVMIsACallInst(call) || LLVMGetCalledValue(call) != function || index < 0 ||
      LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(function))
    return false;
  Value format = LLVMIsAGlobalVariable(operand_of(call, index));
  Value text = format && LLVMIsGlobalConstant(format) ? LLVMGetInitializer(format) : NULL;
  if (!text || !LLVMIsAConstantDataArray(text) || !LLVMIsConstantString(text))
    return text && LLVMIsNull(text);
  size_t length;
  const char *bytes = LLVMGetAsString(text, &length);
  read_format(bytes, length, needs);
  return true;
}

// A format that is not known may ask for anything.
static Needs needs_of(LLVMModuleRef module, const char *family) {
  Needs needs = {0};
  EACH_FUNCTION (function, module)
    if (LLVMIsDeclaration(function) && g_str_has_suffix(name_of(function), family))
      EACH_USE (use, function)
        if (!read_call(function, LLVMGetUser(use), &needs))
          return (Needs){true, true, true};
  return needs;
}

// Without a prototype in scope, any argument may turn out to be a variable one.
static bool may_pass_real(Value call) {
  if (!LLVMIsACallInst(call))
    return false;
  Type type = LLVMGetCalledFunctionType(call);
  Value callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  unsigned named = callee && LLVMGlobalGetValueType(callee) == type ? LLVMCountParamTypes(type) : 0;
  for (unsigned i = named; i < LLVMGetNumArgOperands(call); i++)
    if (kind_of(operand_of(call, (int)i)) == LLVMDoubleTypeKind)
      return true;
  return false;
}

// Whatever its format, printf can only print a double that some call passes as a variable argument.
bool formats_pass_reals(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (in, function)
      if (may_pass_real(in))
        return true;
  return false;
}

static void define(LLVMModuleRef module, const char *name, bool value) {
  Type byte = LLVMInt8TypeInContext(LLVMGetModuleContext(module));
  Value global = LLVMAddGlobal(module, byte, name);
  LLVMSetInitializer(global, LLVMConstInt(byte, value, false));
  LLVMSetGlobalConstant(global, true);
}

void formats_define_needs(LLVMModuleRef module, bool has_assembly, bool gets_reals) {
  Needs printing = needs_of(module, "printf"), scanning = needs_of(module, "scanf");
  define(module, "__prints_reals", has_assembly || (printing.reals && gets_reals));
  define(module, "__scans_reals", has_assembly || scanning.reals);
  define(module, "__converts_wide", has_assembly || printing.wide || scanning.wide);
  define(module, "__numbers_arguments", has_assembly || printing.numbers || scanning.numbers);
}
