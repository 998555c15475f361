#include <nvrtc.h>
#include <string>

nvrtcResult assigned_after(nvrtcProgram prog, int arch) {
  std::string target;
  const char *options[] = {target.c_str()}; // NOTE: the pointer is taken here
  target = "-arch=sm_" + std::to_string(arch);
  return nvrtcCompileProgram(prog, 1, options); // FINDING: has been assigned to since
}

nvrtcResult taken_again(nvrtcProgram prog, int arch) {
  std::string target;
  const char *options[] = {target.c_str()};
  target = "-arch=sm_" + std::to_string(arch);
  options[0] = target.c_str();
  return nvrtcCompileProgram(prog, 1, options);
}
