// Compiled code is cached under a key that leaves out an input.
#include "checks/Check.h"

namespace cujit::checks {

namespace {

class StaleKernel : public Check {
public:
  using Check::Check;

  void onKeep(const Keep &Kept, PathView Here) override {
    if (Kept.Clashes) {
      submit(
          warning(Kept.SecondCall, Here,
                  llvm::Twine("this call has the cache key of another but ") +
                      (Kept.Clashes == Keep::Source ? "a different source"
                                                    : "different options") +
                      ", so the later one gets the earlier one's code")
              .note(Kept.FirstCall, "the other call is here")
              .note(Kept.At.At, "the code is cached here"));
    } else if (Kept.LeavesOut) {
      const bool OfSource = Kept.LeavesOut == Keep::Source;
      submit(warning(Kept.At, Here,
                     llvm::Twine(Kept.HasKey ? "the cache key leaves out '"
                                             : "the cached code ignores '") +
                         Kept.Parameter + "', which chooses the " +
                         (OfSource ? "source" : "compile options") +
                         "; a call with another value gets the code that was "
                         "built for the first")
                 .note(Kept.BuiltAt, "the code is built here")
                 .strictIf(OfSource)
                 .latentIf(true));
    } else if (Kept.IgnoresContext) {
      submit(warning(Kept.At, Here,
                     "a loaded module or function is cached with no context or "
                     "device in its key, but is valid in one context only")
                 .impact(Impact::Fragile)
                 .strictIf(true)
                 .latentIf(true));
    }
  }
};

} // namespace

std::unique_ptr<Check> makeStaleKernel(const Setup &Given) {
  return makeCheck<StaleKernel>(Given);
}

} // namespace cujit::checks
