#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <nvrtc.h>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

static void must(nvrtcResult status) {
  if (status != NVRTC_SUCCESS)
    throw std::runtime_error(nvrtcGetErrorString(status));
}

template <class F> struct Finally {
  F run;
  ~Finally() { run(); }
};
template <class F> Finally(F) -> Finally<F>;

void guard_template(const char *source) {
  nvrtcProgram prog;
  must(nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr));
  Finally guard{[&] { nvrtcDestroyProgram(&prog); }};
  must(nvrtcCompileProgram(prog, 0, nullptr));
}

struct Deferred {
  std::function<void()> run;
  ~Deferred() { run(); }
};

void guard_with_function(const char *source) {
  nvrtcProgram prog;
  must(nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr));
  Deferred guard{[&] { nvrtcDestroyProgram(&prog); }};
  must(nvrtcCompileProgram(prog, 0, nullptr));
}

void guard_with_shared_ptr(const char *source) {
  nvrtcProgram prog;
  must(nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr));
  std::shared_ptr<void> guard(nullptr, [&](void *) { nvrtcDestroyProgram(&prog); });
  must(nvrtcCompileProgram(prog, 0, nullptr));
}

struct Drop {
  void operator()(nvrtcProgram prog) const { nvrtcDestroyProgram(&prog); }
};
using ProgramPtr = std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, Drop>;

ProgramPtr owner_returned(const char *source) {
  nvrtcProgram raw;
  must(nvrtcCreateProgram(&raw, source, "k.cu", 0, nullptr, nullptr));
  ProgramPtr prog(raw);
  must(nvrtcCompileProgram(prog.get(), 0, nullptr));
  return prog;
}

ProgramPtr owner_made_too_late(const char *source) {
  nvrtcProgram raw;
  must(nvrtcCreateProgram(&raw, source, "k.cu", 0, nullptr, nullptr)); // FINDING: when the compile fails
  must(nvrtcCompileProgram(raw, 0, nullptr));
  return ProgramPtr(raw);
}

void cached(std::map<std::string, nvrtcProgram> &cache, const std::string &source) {
  nvrtcProgram prog;
  must(nvrtcCreateProgram(&prog, source.c_str(), "k.cu", 0, nullptr, nullptr));
  cache[source] = prog;
}

void created_in_the_cache(std::map<std::string, nvrtcProgram> &cache, const std::string &source) {
  must(nvrtcCreateProgram(&cache[source], source.c_str(), "k.cu", 0, nullptr, nullptr));
}

std::pair<nvrtcProgram, nvrtcResult> returned_in_a_pair(const char *source) {
  nvrtcProgram prog;
  must(nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr));
  return {prog, nvrtcCompileProgram(prog, 0, nullptr)};
}

std::optional<nvrtcProgram> returned_in_an_optional(const char *source) {
  nvrtcProgram prog;
  if (nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr) != NVRTC_SUCCESS)
    return std::nullopt;
  return prog;
}

std::function<void()> captured(const char *source) {
  nvrtcProgram prog;
  must(nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr));
  return [prog]() mutable { nvrtcDestroyProgram(&prog); };
}

void overwritten_by_a_retry(const char *source, const char *fallback) {
  nvrtcProgram prog;
  must(nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr)); // FINDING: when the compile fails
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS) {
    if (nvrtcCreateProgram(&prog, fallback, "k.cu", 0, nullptr, nullptr) != NVRTC_SUCCESS)
      std::abort();
  }
  nvrtcDestroyProgram(&prog);
}
