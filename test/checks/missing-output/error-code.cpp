// The status travels in an object whose class the analysis does not model.
#include <nvrtc.h>
#include <system_error>
#include <vector>

const std::error_category &category();
static std::error_code wrap(nvrtcResult status) { return {status, category()}; }

std::vector<char> compile(nvrtcProgram prog) {
  std::error_code problem = wrap(nvrtcAddNameExpression(prog, "k"));
  if (!problem)
    problem = wrap(nvrtcCompileProgram(prog, 0, nullptr));
  if (problem)
    return {};
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  std::vector<char> ptx(size);
  nvrtcGetPTX(prog, ptx.data()); // SITE: safe
  return ptx;
}
