// The compiler options that change what a compile produces.
#ifndef CUJIT_ANALYSIS_COMPILEOPTIONS_H
#define CUJIT_ANALYSIS_COMPILEOPTIONS_H

#include "lib/analysis/Value.h"

namespace cujit::analysis {

enum class OptionKind : uint8_t {
  Other,
  DeviceDebug,
  DeviceOptimise,
  FastCompileMax,
  LinkTimeOptimise,
  OptixIr,
  RealArch,
  VirtualArch,
};

/// \p Text may have holes; an architecture may stand alone, as "sm_80" does.
OptionKind classifyOption(llvm::StringRef Text);

/// The last option of that kind.
const Option *findOption(const OptionList *Options, OptionKind Kind);

/// The number in the architecture option, such as 90 for sm_90a, if it is
/// known.
std::optional<unsigned> targetArchitecture(const OptionList &Options);

} // namespace cujit::analysis

#endif
