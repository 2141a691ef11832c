#include "front/cc/link/bitcode.h"

#include "base/file.h"
#include "front/cc/ir/versions.h"
#include "front/cc/link/symbols.h"
#include <elf.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <string.h>

#define TARGET "i386-unknown-none-elf"

enum { LARGEST_LIBRARY = 64 << 20 };

// As clang's, but only words are native.
static const char data_layout[] = "e-m:e-p:32:32-f64:32:64-n32-S32";

static void note_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
  Bitcode *bitcode = context;
  if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
    return;
  g_clear_pointer(&bitcode->complaint, LLVMDisposeMessage);
  bitcode->complaint = LLVMGetDiagInfoDescription(diagnostic);
}

Bitcode *bitcode_new(const GPtrArray *wrapped) {
  Bitcode *bitcode = g_new(Bitcode, 1);
  *bitcode = (Bitcode){LLVMContextCreate(), .wrapped = wrapped};
  LLVMContextSetDiagnosticHandler(bitcode->context, note_diagnostic, bitcode);
  return bitcode;
}

void bitcode_free(Bitcode *bitcode) {
  LLVMContextDispose(bitcode->context);
  LLVMDisposeMessage(bitcode->complaint);
  g_bytes_unref(bitcode->library);
  g_free(bitcode);
}

Module *bitcode_empty(const Bitcode *bitcode) {
  Module *module = LLVMModuleCreateWithNameInContext("program", bitcode->context);
  LLVMSetTarget(module, TARGET);
  LLVMSetDataLayout(module, data_layout);
  return module;
}

Module *bitcode_open(Bitcode *bitcode, const char *path, GBytes *bytes, GError **error) {
  int version = version_of_bitcode(bytes);
  if (version && version != LLVM_VERSION_MAJOR) {
    fail(error, path, "it was compiled with LLVM %d, and this osecpu-cc has %d; compile it again",
         version, LLVM_VERSION_MAJOR);
    return NULL;
  }
  size_t size;
  const char *start = g_bytes_get_data(bytes, &size);
  Module *module = NULL;
  if (size >= SELFMAG && !memcmp(start, ELFMAG, SELFMAG))
    fail(error, path, "it was compiled for another machine, to ELF; build it with osecpu-cc");
  else if (LLVMGetBitcodeModuleInContext2(
               bitcode->context, LLVMCreateMemoryBufferWithMemoryRange(start, size, path, false),
               &module))
    fail(error, path, "this is neither C, assembly nor the output of osecpu-cc -c");
  else if (!g_str_equal(LLVMGetTarget(module), TARGET))
    fail(error, path, "it was compiled for another machine; build it with osecpu-cc");
  else
    return module;
  return NULL;
}

bool bitcode_join(Bitcode *bitcode, Module *into, Module *module, const char *path,
                  GError **error) {
  return !LLVMLinkModules2(into, module) || fail(error, path, "%s", bitcode->complaint);
}

void bitcode_wrap(const Bitcode *bitcode, Module *module) {
  for (guint i = 0; bitcode->wrapped && i < bitcode->wrapped->len; i++)
    symbols_wrap(module, bitcode->wrapped->pdata[i]);
}

bool bitcode_add_library(Bitcode *bitcode, Module *module, GError **error) {
  g_autofree char *path = file_shipped("libc.bc");
  if (!bitcode->library && !(bitcode->library = file_read(path, LARGEST_LIBRARY, error)))
    return false;
  Module *library = bitcode_open(bitcode, path, bitcode->library, error);
  if (!library)
    return false;
  bitcode_wrap(bitcode, library);
  g_autoptr(GPtrArray) symbols = symbols_of(library);
  for (guint i = 0; i < symbols->len; i++)
    if (!LLVMIsDeclaration(symbols->pdata[i]) &&
        LLVMGetLinkage(symbols->pdata[i]) == LLVMExternalLinkage)
      LLVMSetLinkage(symbols->pdata[i], LLVMLinkOnceAnyLinkage);
  return bitcode_join(bitcode, module, library, path, error);
}
