#include <nvrtc.h>
#include <utility>

class Owner {
public:
  explicit Owner(nvrtcProgram prog) : prog_(prog) {}
  Owner(Owner &&other) : prog_(other.prog_), owns_(other.owns_) { other.owns_ = false; }
  ~Owner() {
    if (owns_)
      nvrtcDestroyProgram(&prog_);
  }
  nvrtcResult size(size_t *out) const { return nvrtcGetPTXSize(prog_, out); }

private:
  nvrtcProgram prog_;
  bool owns_ = true;
};

struct Derived : Owner {
  using Owner::Owner;
};

static std::pair<Derived, int> make(nvrtcProgram prog) {
  Derived first(prog);
  Derived second(std::move(first));
  return {std::move(second), 0};
}

void movedIntoPair(nvrtcProgram prog, size_t *out) { make(prog).first.size(out); }

void afterOwnerIsGone(nvrtcProgram prog, size_t *out) {
  { Derived owner(prog); }
  nvrtcGetPTXSize(prog, out); // FINDING: already destroyed
}
