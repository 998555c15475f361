#include "lib/analysis/CompileOptions.h"
#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;

namespace cujit::analysis {

static StringRef architectureIn(StringRef Text) {
  for (const StringRef Name : {"-arch", "--gpu-architecture", "--arch"})
    if (Text.consume_front(Name))
      return Text.ltrim("= ");
  return Text;
}

OptionKind classifyOption(StringRef Text) {
  const StringRef Arch = architectureIn(Text);
  if (Arch.starts_with("sm_") || Arch == "sm")
    return OptionKind::RealArch;
  if (Arch.starts_with("compute_") || Arch == "compute")
    return OptionKind::VirtualArch;
  if (!Text.starts_with("-"))
    return OptionKind::Other;
  return llvm::StringSwitch<OptionKind>(Text.ltrim('-'))
      .Case("G", OptionKind::DeviceDebug)
      .Case("device-debug", OptionKind::DeviceDebug)
      .StartsWith("dopt", OptionKind::DeviceOptimise)
      .Case("Ofast-compile=max", OptionKind::FastCompileMax)
      .Case("Ofc=max", OptionKind::FastCompileMax)
      .Case("dlto", OptionKind::LinkTimeOptimise)
      .Case("dlink-time-opt", OptionKind::LinkTimeOptimise)
      .Case("gen-lto", OptionKind::LinkTimeOptimise)
      .Case("optix-ir", OptionKind::OptixIr)
      .Default(OptionKind::Other);
}

const Option *findOption(const OptionList *Options, OptionKind Kind) {
  if (Options)
    for (const Option &Each : llvm::reverse(Options->Known))
      if (classifyOption(Each.Text) == Kind)
        return &Each;
  return nullptr;
}

std::optional<unsigned> targetArchitecture(const OptionList &Options) {
  const Option *Arch = findOption(&Options, OptionKind::RealArch);
  if (!Arch)
    Arch = findOption(&Options, OptionKind::VirtualArch);
  if (!Arch)
    return std::nullopt;
  StringRef Digits = architectureIn(Arch->Text).split('_').second;
  unsigned Number = 0;
  if (Digits.contains(ir::Hole) || Digits.consumeInteger(10, Number))
    return std::nullopt;
  return Number;
}

} // namespace cujit::analysis
