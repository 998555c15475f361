// A launch has a constant shape that no supported GPU accepts.
#include "checks/Kernels.h"

namespace cujit::checks {

static constexpr int64_t MostThreads = 1024;
static constexpr int64_t DefaultSharedBytes = int64_t{48} * 1024;
static constexpr std::array<int64_t, 3> LargestBlock = {1024, 1024, 64};
static constexpr std::array<int64_t, 3> LargestGrid = {INT32_MAX, 65535, 65535};

/// A dimension that is not known is at least 1.
static int64_t leastThreads(const kernel::Extents &Block) {
  int64_t Threads = 1;
  for (const std::optional<int64_t> &Each : Block)
    Threads *= std::clamp<int64_t>(Each.value_or(1), 1, 1 << 20);
  return Threads;
}

static std::string faultOfExtents(llvm::StringRef Noun,
                                  const kernel::Extents &Given,
                                  const std::array<int64_t, 3> &Largest,
                                  const kernel::Launch &Call) {
  for (const auto &[Axis, Size, Limit] :
       llvm::zip(llvm::StringRef("xyz"), Given, Largest)) {
    const std::string Fact = "the " + Noun.str() + "'s " + Axis + " is " +
                             std::to_string(Size.value_or(0));
    // CuPy makes 1 of anything less, and AMD's GPUs have wider limits.
    if (Size && Size < 1 && Call.Through != kernel::Interface::CuPy)
      return Fact + ", so the launch fails; make every dimension at least 1";
    if (Size > Limit && !Call.IsHip)
      return Fact + ", so the launch fails; the most is " +
             std::to_string(Limit);
  }
  return "";
}

static std::string faultOf(const kernel::Launch &Call) {
  if (const int64_t Threads = leastThreads(Call.Block); Threads > MostThreads)
    return "a block has " + std::to_string(Threads) +
           " threads, so the launch fails; the most is 1024";
  for (const std::string &Fault :
       {faultOfExtents("block", Call.Block, LargestBlock, Call),
        faultOfExtents("grid", Call.Grid, LargestGrid, Call)})
    if (!Fault.empty())
      return Fault;
  if (Call.SharedBytes > DefaultSharedBytes && Call.HasDefaultSharedLimit &&
      !Call.IsHip)
    return "the launch asks for " + std::to_string(*Call.SharedBytes) +
           " bytes of shared memory, and fails over 49152; raise the kernel's "
           "maximum of dynamic shared memory first";
  return "";
}

namespace {

class LaunchShape : public Check {
public:
  using Check::Check;

  void onKernels(const ResolvedUses &All) override {
    for (const ResolvedLaunch &Each : All.Launches) {
      const kernel::Signature *Kernel = Each.signature();
      const int64_t Threads = leastThreads(Each.Call.Block);
      if (const std::string Fault = faultOf(Each.Call); !Fault.empty())
        submit(Draft(Severity::Error, Each.Call, Fault)
                   .strictIf(mayExpectErrors(Each.Call)));
      else if (Kernel && Kernel->MostThreads && Threads > Kernel->MostThreads)
        submit(Draft(Severity::Error, Each.Call,
                     "a block has " + llvm::Twine(Threads) + " threads and '" +
                         Kernel->Name + "' allows " +
                         llvm::Twine(*Kernel->MostThreads) +
                         ", so the launch fails; use fewer or raise its "
                         "__launch_bounds__")
                   .note(spanOf(Kernel->Where), "the kernel is declared here")
                   .strictIf(mayExpectErrors(Each.Call)));
    }
  }
};

} // namespace

std::unique_ptr<Check> makeLaunchShape(const Setup &Given) {
  return makeCheck<LaunchShape>(Given);
}

} // namespace cujit::checks
