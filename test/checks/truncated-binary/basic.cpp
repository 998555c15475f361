#include <cstdlib>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <string>
#include <vector>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

std::string string_from_pointer(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  std::vector<char> elf(size);
  CHECK(nvrtcGetCUBIN(prog, elf.data()));
  return std::string(elf.data()); // FINDING: at its first zero byte
  // CHECK-FIXES: return std::string(elf.data(), size);
}

std::string converted_on_return(nvJitLinkHandle linker) {
  size_t size;
  CHECK(nvJitLinkGetLinkedCubinSize(linker, &size));
  std::vector<char> linked(size);
  CHECK(nvJitLinkGetLinkedCubin(linker, linked.data()));
  return linked.data(); // FINDING: at its first zero byte
  // CHECK-FIXES: return std::string(linked.data(), size);
}

std::string string_with_size(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  std::vector<char> elf(size);
  CHECK(nvrtcGetCUBIN(prog, elf.data()));
  return std::string(elf.data(), elf.size());
}

std::string trimmed_like_text(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetLTOIRSize(prog, &size));
  std::string ir(size, '\0');
  CHECK(nvrtcGetLTOIR(prog, ir.data()));
  ir.pop_back(); // FINDING: its last byte is data
  return ir;
}
// CHECK-FIXES: CHECK(nvrtcGetLTOIR(prog, ir.data()));
// CHECK-FIXES-NEXT: return ir;

std::string both_kinds_trimmed(nvrtcProgram prog, bool lto) {
  size_t size;
  CHECK(lto ? nvrtcGetLTOIRSize(prog, &size) : nvrtcGetPTXSize(prog, &size));
  std::string code(size, '\0');
  CHECK(lto ? nvrtcGetLTOIR(prog, code.data()) : nvrtcGetPTX(prog, code.data()));
  code.pop_back(); // FINDING: its last byte is data
  // NO-FIX:
  return code;
}

std::string only_text_trimmed(nvrtcProgram prog, bool lto) {
  size_t size;
  CHECK(lto ? nvrtcGetLTOIRSize(prog, &size) : nvrtcGetPTXSize(prog, &size));
  std::string code(size, '\0');
  CHECK(lto ? nvrtcGetLTOIR(prog, code.data()) : nvrtcGetPTX(prog, code.data()));
  if (!lto)
    code.pop_back();
  return code;
}
