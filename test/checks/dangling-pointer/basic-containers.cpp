#include <cuda.h>
#include <map>
#include <nvrtc.h>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

nvrtcResult strings_kept_beside_pointers(nvrtcProgram prog, int arch) {
  std::vector<std::string> flags{"--std=c++17"};
  flags.push_back("-arch=sm_" + std::to_string(arch));
  std::vector<const char *> options;
  for (const auto &flag : flags)
    options.push_back(flag.c_str());
  return nvrtcCompileProgram(prog, options.size(), options.data());
}

nvrtcResult string_of_a_stream(nvrtcProgram prog, int arch) {
  std::ostringstream flag;
  flag << "-arch=sm_" << arch;
  const char *option = flag.str().c_str();
  return nvrtcCompileProgram(prog, 1, &option); // FINDING: storage that is gone
}

static std::string arch_flag(int arch) { return "-arch=sm_" + std::to_string(arch); }

nvrtcResult string_from_a_helper(nvrtcProgram prog, int arch) {
  std::vector<const char *> options;
  options.push_back(arch_flag(arch).c_str());
  return nvrtcCompileProgram(prog, options.size(), options.data()); // FINDING: storage that is gone
}

nvrtcResult reference_extends_the_temporary(nvrtcProgram prog, int arch) {
  const std::string &flag = arch_flag(arch);
  const char *options[] = {flag.c_str()};
  return nvrtcCompileProgram(prog, 1, options);
}

nvrtcResult static_string_of_inner_block(nvrtcProgram prog, int arch) {
  std::vector<const char *> options;
  if (arch) {
    static const std::string flag = arch_flag(arch);
    options.push_back(flag.c_str());
  }
  return nvrtcCompileProgram(prog, options.size(), options.data());
}

nvrtcResult string_moved_to_a_keeper(nvrtcProgram prog, int arch) {
  std::vector<std::string> keeper;
  std::vector<const char *> options;
  if (arch) {
    std::string flag = arch_flag(arch);
    keeper.push_back(std::move(flag));
    options.push_back(keeper.back().c_str());
  }
  return nvrtcCompileProgram(prog, options.size(), options.data());
}

std::map<std::string, std::string> names_copied_into_a_map(nvrtcProgram prog,
                                                           const std::vector<std::string> &kernels) {
  std::map<std::string, std::string> names;
  for (const std::string &kernel : kernels) {
    const char *name;
    nvrtcGetLoweredName(prog, kernel.c_str(), &name);
    names[kernel] = name;
  }
  nvrtcDestroyProgram(&prog);
  return names;
}

std::vector<std::string> names_copied_into_a_vector(nvrtcProgram prog) {
  std::vector<std::string> names;
  const char *name;
  nvrtcGetLoweredName(prog, "a<int>", &name);
  names.push_back(name);
  nvrtcGetLoweredName(prog, "b<int>", &name);
  names.emplace_back(name);
  nvrtcDestroyProgram(&prog);
  return names;
}

void names_borrowed_by_a_vector(nvrtcProgram prog, CUmodule module, CUfunction *kernel) {
  std::vector<const char *> names;
  const char *name;
  nvrtcGetLoweredName(prog, "a<int>", &name);
  names.push_back(name);
  nvrtcDestroyProgram(&prog);
  cuModuleGetFunction(kernel, module, names[0]); // FINDING: the lowered name is used after
  // NO-FIX:
}

std::vector<char> image_copied(CUlinkState link) {
  void *image;
  size_t size;
  cuLinkComplete(link, &image, &size);
  std::vector<char> copy(static_cast<char *>(image), static_cast<char *>(image) + size);
  cuLinkDestroy(link);
  return copy;
}
