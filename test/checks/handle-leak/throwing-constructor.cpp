#include <nvrtc.h>
#include <stdexcept>

struct Owner {
  nvrtcProgram program = nullptr;
  ~Owner() {
    if (program)
      nvrtcDestroyProgram(&program);
  }
};

// A member that is whole is destroyed when the constructor throws.
class WithOwner {
public:
  explicit WithOwner(const char *source) {
    if (nvrtcCreateProgram(&held.program, source, "k.cu", 0, nullptr, nullptr))
      throw std::runtime_error("create");
    if (nvrtcCompileProgram(held.program, 0, nullptr))
      throw std::runtime_error("compile");
  }

private:
  Owner held;
};

// The class's own destructor does not run then.
class Bare {
public:
  explicit Bare(const char *source) {
    if (nvrtcCreateProgram(&program, source, "k.cu", 0, nullptr, nullptr)) // FINDING:
      throw std::runtime_error("create");
    if (nvrtcCompileProgram(program, 0, nullptr))
      throw std::runtime_error("compile");
  }
  ~Bare() { nvrtcDestroyProgram(&program); }

private:
  nvrtcProgram program = nullptr;
};

void use(const char *source) {
  WithOwner first(source);
  Bare second(source);
}
