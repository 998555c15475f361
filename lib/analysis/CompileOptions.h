// The compiler options that change what a compile produces.
#ifndef CUJIT_ANALYSIS_COMPILEOPTIONS_H
#define CUJIT_ANALYSIS_COMPILEOPTIONS_H

#include "lib/analysis/Handle.h"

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

/// Makes one option of a name and the value that follows it as the next string.
/// Paths and macros stay apart.
void joinValues(OptionList &Options);

/// Whether there is an architecture option, whatever its value.
bool namesTarget(const OptionList &Options);

/// The last option of that kind, unless a later one overrides it.
const Option *findOption(const OptionList *Options, OptionKind Kind);

/// Whether the compile ends at IR, and so gives no PTX and no CUBIN.
inline bool stopsAtIr(const OptionList *Options) {
  return findOption(Options, OptionKind::LinkTimeOptimise) ||
         findOption(Options, OptionKind::OptixIr);
}

/// The number in the architecture option, such as 90 for sm_90a, if it is
/// known.
std::optional<unsigned> targetArchitecture(const OptionList &Options);

} // namespace cujit::analysis

#endif
