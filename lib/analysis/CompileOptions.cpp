#include "lib/analysis/CompileOptions.h"
#include "lib/api/Options.h"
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
  if (Text.empty() || Text[0] == ir::Hole)
    return OptionKind::Other;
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

void joinValues(OptionList &Options) {
  std::vector<Option> &Known = Options.Known;
  for (size_t I = 0; I + 1 < Known.size(); ++I) {
    const auto Takes = api::valueOfOption(Known[I].Text);
    const Option &Next = Known[I + 1];
    if (Takes != api::OptionValue::Forwarded &&
        (Takes != api::OptionValue::Word ||
         StringRef(Next.Text).starts_with("-")))
      continue;
    Known[I].Text += "=" + Next.Text;
    llvm::append_range(Known[I].Sources, Next.Sources);
    Known.erase(Known.begin() + I + 1);
  }
}

static const Option *findTarget(const OptionList &Options) {
  for (const Option &Each : llvm::reverse(Options.Known))
    if (const OptionKind Kind = classifyOption(Each.Text);
        Kind == OptionKind::RealArch || Kind == OptionKind::VirtualArch ||
        api::targetIn(Each.Text))
      return &Each;
  return nullptr;
}

bool namesTarget(const OptionList &Options) {
  return findTarget(Options) != nullptr;
}

/// Whether \p Text gives a value to the setting that \p Kind is one value of.
static bool overrides(StringRef Text, OptionKind Kind) {
  // A real target yields a CUBIN even if a virtual one follows it.
  return Kind == OptionKind::FastCompileMax &&
         (Text.starts_with("-Ofc=") || Text.starts_with("--Ofast-compile="));
}

const Option *findOption(const OptionList *Options, OptionKind Kind) {
  if (!Options)
    return nullptr;
  for (const Option &Each : llvm::reverse(Options->Known)) {
    if (classifyOption(Each.Text) == Kind)
      return &Each;
    if (overrides(Each.Text, Kind))
      break;
  }
  return nullptr;
}

std::optional<unsigned> targetArchitecture(const OptionList &Options) {
  const Option *Arch = findTarget(Options);
  if (!Arch)
    return std::nullopt;
  StringRef Digits = architectureIn(Arch->Text).split('_').second;
  unsigned Number = 0;
  if (Digits.contains(ir::Hole) || Digits.consumeInteger(10, Number))
    return std::nullopt;
  return Number;
}

} // namespace cujit::analysis
