// From a kernel's tokens to its signature.
#ifndef CUJIT_KERNEL_PARAMETERS_H
#define CUJIT_KERNEL_PARAMETERS_H

#include "lib/kernel/Probe.h"
#include "lib/kernel/Signature.h"

namespace cujit::kernel {

/// The source, with each open condition taken one way.
struct Variant {
  Preprocessed Code;
  Outline Declared;
};

Signature signatureOf(const Source &From, const Variant &In, const Kernel &Of,
                      llvm::StringRef TemplateArguments, Prober &Types);

/// Leaves in \p Kept what holds of both. \p Why is for lists that differ.
void keepCommon(Signature &Kept, const Signature &Other, llvm::StringRef Why);

/// With `...` for each hole.
std::string shown(llvm::StringRef Marked);

} // namespace cujit::kernel

#endif
