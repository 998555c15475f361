#include <nvrtc.h>
#include <vector>

void runNvcc(const std::vector<const char *> &flags);

void build(nvrtcProgram prog, bool useNvcc) {
  std::vector<const char *> flags = {"-std=c++17"};
  if (useNvcc)
    flags.push_back("--expt-relaxed-constexpr");
  if (useNvcc)
    return runNvcc(flags);
  std::vector<const char *> options;
  for (const char *flag : flags)
    options.push_back(flag);
  nvrtcCompileProgram(prog, options.size(), options.data()); // STRICT: an option of nvcc
}

void mistaken(nvrtcProgram prog) {
  const char *flags[] = {"--expt-relaxed-constexpr"};
  nvrtcCompileProgram(prog, 1, flags); // FINDING: an option of nvcc
}

void buildLatest(nvrtcProgram prog) {
  const char *flags[] = {"-O3"};
  nvrtcCompileProgram(prog, 1, flags); // FINDING: an option of nvcc
}
