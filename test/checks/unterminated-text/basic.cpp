#include <cuda.h>
#include <fstream>
#include <iterator>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <string>
#include <vector>

using Bytes = std::istreambuf_iterator<char>;

void file_in_vector(nvJitLinkHandle linker, std::ifstream &in) {
  std::vector<char> ptx{Bytes(in), Bytes()};
  nvJitLinkAddData(linker, NVJITLINK_INPUT_PTX, ptx.data(), ptx.size(), "k"); // FINDING: whatever size
}
// CHECK-FIXES-LABEL: void file_in_vector
// CHECK-FIXES-NEXT: std::vector<char> ptx
// CHECK-FIXES-NEXT: ptx.push_back('\0');

size_t length_used_later(nvJitLinkHandle linker, std::ifstream &in) {
  std::vector<char> ptx{Bytes(in), Bytes()};
  nvJitLinkAddData(linker, NVJITLINK_INPUT_PTX, ptx.data(), ptx.size(), "k"); // FINDING:
  // NO-FIX:
  return ptx.size();
}

void zero_appended(nvJitLinkHandle linker, std::ifstream &in) {
  std::vector<char> ptx{Bytes(in), Bytes()};
  ptx.push_back('\0');
  nvJitLinkAddData(linker, NVJITLINK_INPUT_PTX, ptx.data(), ptx.size(), "k");
}

void file_in_string(nvJitLinkHandle linker, std::ifstream &in) {
  std::string ptx{Bytes(in), Bytes()};
  nvJitLinkAddData(linker, NVJITLINK_INPUT_PTX, ptx.data(), ptx.size(), "k");
}

void file_named_ptx(CUmodule *module, size_t size) {
  std::ifstream in("kernel.ptx");
  std::vector<char> image(size);
  in.read(image.data(), size);
  cuModuleLoadData(module, image.data()); // FINDING: 'image' has no terminator
}

void file_of_unknown_kind(CUmodule *module, const char *path) {
  std::ifstream in(path);
  std::vector<char> image{Bytes(in), Bytes()};
  cuModuleLoadData(module, image.data());
}

void copied_without_terminator(nvrtcProgram prog, CUmodule *module) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  std::vector<char> ptx(size);
  nvrtcGetPTX(prog, ptx.data());
  std::vector<char> text(ptx.data(), ptx.data() + size - 1);
  cuModuleLoadData(module, text.data()); // FINDING: 'text' has no terminator
}
