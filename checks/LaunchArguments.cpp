// The arguments of a launch do not fit the kernel's parameters.
#include "checks/Kernels.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

namespace cujit::checks {

using kernel::HostValue;
using kernel::Misfit;
using kernel::Type;

static bool isPythonNumber(const HostValue &Given) {
  return Given.Is == HostValue::PythonInt ||
         Given.Is == HostValue::PythonFloat ||
         Given.Is == HostValue::PythonBool;
}

/// The type to wrap a Python number in, if that keeps its value.
static std::string wrapperFor(const ResolvedLaunch &Each, const Misfit &Fault) {
  const HostValue &Given = Each.Call.Arguments[Fault.Argument];
  const Type &Wanted = Each.signature()->Parameters[Fault.Parameter].Own;
  // Two bytes may be a bfloat16, and PyCUDA takes no float16 or bool_.
  const bool Keeps =
      Wanted.Is == Type::Floating
          ? Wanted.Size >= 4
          : Wanted.Is == Type::Integer && Given.Is != HostValue::PythonFloat &&
                Fault.Is != Misfit::TooWide &&
                (Wanted.IsSigned || Given.IsNotNegative || Given.Integer >= 0);
  const std::string Name = kernel::numPyName(Wanted);
  if (!isPythonNumber(Given) || Given.IsAddress || !Keeps || Name.empty() ||
      Wanted.Lanes > 1 || Each.Call.Through == kernel::Interface::HipTuple)
    return "";
  return (Each.Call.NumPy.empty() ? "numpy" : Each.Call.NumPy) + "." + Name;
}

static std::string remedyFor(const ResolvedLaunch &Each, const Misfit &Fault) {
  const HostValue &Given = Each.Call.Arguments[Fault.Argument];
  const kernel::Parameter &Wanted =
      Each.signature()->Parameters[Fault.Parameter];
  if (const std::string Wrapper = wrapperFor(Each, Fault); !Wrapper.empty()) {
    if (Given.Real)
      return llvm::formatv("pass {0}({1})", Wrapper,
                           llvm::format("%.15g", *Given.Real));
    return "pass " + Wrapper + "(" +
           (Given.Integer ? std::to_string(*Given.Integer) : "...") + ")";
  }
  if (Each.Call.Through == kernel::Interface::PyCudaPrepared)
    return "make the format that prepare() gets agree with the parameter";
  if (Fault.Is == Misfit::TooWide && Given.Integer &&
      !llvm::isIntN(8 * Wanted.Own.Size, *Given.Integer))
    return "make the parameter wide enough for the value";
  if (Wanted.Own.Is == Type::Pointer)
    return Given.Is == HostValue::CuPyArray || Given.Is == HostValue::Tensor
               ? "pass its address as an integer"
               : "pass device memory";
  return Wanted.Own.isNumber() ? "pass " + kernel::describe(Wanted.Own)
                               : "pass a value of the parameter's type";
}

/// What a float parameter makes of the low bytes of a double.
static std::string misreading(const HostValue &Given, const Type &Wanted) {
  if (!Given.Real || Given.Is != HostValue::PythonFloat ||
      !(Wanted == Type::floating(4)))
    return "misreads it";
  const auto Low = static_cast<uint32_t>(llvm::bit_cast<uint64_t>(*Given.Real));
  return llvm::formatv("reads {0}",
                       llvm::format("%.3g", llvm::bit_cast<float>(Low)));
}

static std::string describeOne(const ResolvedLaunch &Each,
                               const Misfit &Fault) {
  const kernel::Interface Through = Each.Call.Through;
  const HostValue &Given = Each.Call.Arguments[Fault.Argument];
  const kernel::Parameter &Wanted =
      Each.signature()->Parameters[Fault.Parameter];
  const std::string Passer = kernel::nameOf(Through).str();
  const std::string Parameter = "'" + Wanted.Spelling + "'";
  const std::string Argument =
      (Through == kernel::Interface::Buffer ? "field " : "argument ") +
      std::to_string(Fault.Argument + 1);
  std::string Fact = Argument + " is " + kernel::describe(Given);
  const std::string Remedy = "; " + remedyFor(Each, Fault);
  if (isPythonNumber(Given) && Fault.Is != Misfit::Refused)
    Fact += ", which " + Passer + " passes as " +
            kernel::describe(kernel::marshal(Through, Given).As);
  switch (Fault.Is) {
  case Misfit::Refused:
    return Given.Is == HostValue::Stored
               ? Passer + " cannot convert " + Argument + " to " +
                     kernel::describe(Given.Of) +
                     ", so the launch raises; pass a value of the declared type"
               : Fact + ", which " + Passer + " refuses, so the launch raises" +
                     Remedy;
  case Misfit::NotItsAddress:
    return Through == kernel::Interface::BindingsTuple
               ? Argument + " is a CUdeviceptr declared as c_void_p, so " +
                     Parameter +
                     " gets a host address; declare its type as None"
               : Argument + " is the value for " + Parameter +
                     " where its address belongs, so the driver reads from it; "
                     "pass its address";
  case Misfit::HostArray:
    return Fact + ", which " + Passer + " does not copy to the device for " +
           Parameter + Remedy;
  case Misfit::PointerForNumber:
    return Fact + ", so " + Parameter + " reads part of an address" + Remedy;
  case Misfit::TooNarrow:
    return Fact + ", so " + Parameter +
           (Fault.MayWork ? " is wrong for a negative value"
                          : " reads bytes that it was not given") +
           Remedy;
  case Misfit::TooWide:
    return Fact +
           (kernel::packs(Through) && !Fault.MayWork
                ? ", which takes more room than " + Parameter +
                      ", so the launch fails or misplaces the rest"
                : ", so " + Parameter + " reads only its low bytes") +
           Remedy;
  case Misfit::Misplaced:
    return Argument + " is not packed where " + Parameter +
           " lies, so the kernel reads other bytes; align it as the parameter "
           "is";
  case Misfit::OtherElements: {
    const std::string Name = kernel::numPyName(Wanted.Pointee);
    if (Given.Is == HostValue::DeviceMemory)
      Fact += " that was filled with " + kernel::numPyName(Given.Pointee);
    return Fact + ", so " + Parameter + " misreads its elements; " +
           (Name.empty() || Given.Is == HostValue::Stored
                ? "make the two types agree"
                : "convert it to " + Name);
  }
  default:
    return Fact + ", so " + Parameter + " " + misreading(Given, Wanted.Own) +
           Remedy;
  }
}

static std::string describeCount(const ResolvedLaunch &Each,
                                 const Misfit &Fault) {
  const kernel::Signature &Kernel = *Each.signature();
  if (Fault.Is == Misfit::BufferTooShort || Fault.Is == Misfit::BufferTooLong)
    return llvm::formatv("the buffer is given as {0} bytes and the parameters "
                         "of '{1}' take {2}, so {3}; "
                         "give that length, without a structure's tail padding",
                         *Each.Call.BufferSize, Kernel.Name,
                         *Each.Arguments.Bytes,
                         Fault.Is == Misfit::BufferTooLong
                             ? "the launch fails"
                             : "it reads bytes that it was not given");
  const size_t Wanted = Kernel.Parameters.size();
  const std::string Counts = llvm::formatv(
      "'{0}' takes {1}{2} argument{3} and gets {4}{5}", Kernel.Name,
      Kernel.WhyIncomplete.empty() ? "" : "at least ", Wanted,
      Wanted == 1 ? "" : "s", Each.Call.HasAllArguments ? "" : "at least ",
      Each.Call.Arguments.size());
  if (Fault.Is == Misfit::TooFew)
    return Counts + ", so the launch fails or the kernel reads garbage; pass "
                    "one for each parameter";
  return Counts +
         (kernel::packs(Each.Call.Through) ? ", so the launch fails"
                                           : ", so the last are ignored") +
         "; pass one for each parameter";
}

static Impact impactOf(const Misfit &Fault, kernel::Interface Through) {
  if (Fault.MayWork || (Fault.Is == Misfit::TooMany && !kernel::packs(Through)))
    return Impact::Fragile;
  return Fault.Is == Misfit::Refused || Fault.Is == Misfit::TooMany ||
                 Fault.Is == Misfit::BufferTooLong
             ? Impact::Breaks
             : Impact::Corrupts;
}

/// Whether every way to this launch has a parameter of that type there.
static bool isAlwaysThatType(const ResolvedLaunch &Each, size_t Index,
                             const ResolvedUses &All) {
  return llvm::all_of(All.Launches, [&](const ResolvedLaunch &Other) {
    const kernel::Signature *Kernel = Other.signature();
    return !(Other.Call.Where == Each.Call.Where) ||
           (Kernel && Index < Kernel->Parameters.size() &&
            Kernel->Parameters[Index].Own ==
                Each.signature()->Parameters[Index].Own);
  });
}

static void repair(Draft &Found, const ResolvedLaunch &Each,
                   llvm::ArrayRef<Misfit> Faults, const ResolvedUses &All) {
  for (const Misfit &Fault : Faults) {
    const std::string Wrapper =
        Fault.isAboutCount() ? "" : wrapperFor(Each, Fault);
    if (Wrapper.empty())
      return Found.Repairs.clear();
    if (Each.Call.NumPy.empty())
      Found.WhyNoFix = "neither NumPy nor CuPy is imported here";
    else if (!isAlwaysThatType(Each, Fault.Parameter, All))
      Found.WhyNoFix = "this call may launch other kernels too";
    if (!Found.WhyNoFix.empty())
      return Found.Repairs.clear();
    Found.repair(fix::WrapNumber{
        Each.Call.Whole, Each.Call.Arguments[Fault.Argument].Where, Wrapper});
  }
}

namespace {

class LaunchArguments : public Check {
public:
  using Check::Check;

  void onKernels(const ResolvedUses &All) override {
    for (const ResolvedLaunch &Each : All.Launches) {
      std::vector<Misfit> Faults = Each.Arguments.Misfits;
      if (!Given.Strict)
        llvm::erase_if(Faults, [](const Misfit &M) { return M.MayWork; });
      llvm::stable_sort(Faults, [](const Misfit &A, const Misfit &B) {
        return A.MayWork < B.MayWork;
      });
      if (!Faults.empty())
        report(Each, Faults, All);
    }
  }

private:
  void report(const ResolvedLaunch &Each, llvm::ArrayRef<Misfit> Faults,
              const ResolvedUses &All) const {
    const kernel::Signature &Kernel = *Each.signature();
    const Misfit &First = Faults.front();
    const Impact Stake = impactOf(First, Each.Call.Through);
    Draft Found(Stake == Impact::Fragile ? Severity::Warning : Severity::Error,
                Each.Call,
                First.isAboutCount() ? describeCount(Each, First)
                                     : describeOne(Each, First));
    if (First.isAboutCount())
      Found.note(spanOf(Kernel.Where), "the kernel is declared here");
    else
      Found.note(spanOf(Kernel.Parameters[First.Parameter].Where),
                 "the parameter is declared here");
    for (const Misfit &Other : Faults.drop_front()) {
      const ir::Span &Argument = Each.Call.Arguments[Other.Argument].Where;
      Found.note(Argument.isValid() ? Argument : Each.Call.Where,
                 describeOne(Each, Other));
    }
    repair(Found, Each, Faults, All);
    submit(Found.impact(Stake).strictIf(
        First.MayWork ||
        (Stake == Impact::Breaks && mayExpectErrors(Each.Call))));
  }
};

} // namespace

std::unique_ptr<Check> makeLaunchArguments(const Setup &Given) {
  return makeCheck<LaunchArguments>(Given);
}

} // namespace cujit::checks
