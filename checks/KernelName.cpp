// A kernel is looked up by a name that the compiled source cannot have.
#include "checks/Kernels.h"

namespace cujit::checks {

using kernel::Resolution;

static std::string explain(const ResolvedLookup &Each) {
  const std::string Name = "'" + Each.Call.Name + "'";
  const std::string Nearest = "'" + Each.Found.Nearest + "'";
  switch (Each.Found.Is) {
  case Resolution::Mangled:
    return Name + " has a mangled name, so this lookup fails; declare it "
                  "extern \"C\"";
  case Resolution::Static:
    return Name + " has internal linkage, so this lookup fails; make it extern "
                  "\"C\", and neither static nor in an unnamed namespace";
  case Resolution::Template:
    return Name + " is a template, so this lookup fails; give the compile a "
                  "name expression with its arguments, and look that up";
  case Resolution::ExpressionNotAdded:
    return Name +
           " is not a name expression of the compile, so this lookup fails; " +
           (Each.Found.Nearest.empty() ? "add it before compiling"
                                       : "spell it exactly as " + Nearest);
  default:
    return "the source has no kernel " + Name + ", so this lookup fails; " +
           (Each.Found.Nearest.empty() ? "use a name that it defines"
                                       : "the nearest is " + Nearest);
  }
}

namespace {

class KernelName : public Check {
public:
  using Check::Check;

  void onKernels(const ResolvedUses &All) override {
    for (const ResolvedLookup &Each : All.Lookups) {
      if (Each.Found.Is == Resolution::Unknown ||
          Each.Found.Is == Resolution::Found)
        continue;
      Draft Found(Severity::Error, Each.Call, explain(Each));
      if (const auto &Meant = Each.Found.Kernel)
        Found.note(spanOf(Meant->Where),
                   "'" + Meant->Name + "' is declared here");
      // With a like name in the source, an optional lookup is still a slip.
      const bool IsLeftOut = Each.Call.IsOptional && !Each.Found.Kernel &&
                             Each.Found.Nearest.empty();
      submit(Found.strictIf(IsLeftOut || mayExpectErrors(Each.Call)));
    }
  }
};

} // namespace

std::unique_ptr<Check> makeKernelName(const Setup &Given) {
  return makeCheck<KernelName>(Given);
}

} // namespace cujit::checks
