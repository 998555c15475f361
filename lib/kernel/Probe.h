// Asks Clang for the types of parameters, each on its own.
#ifndef CUJIT_KERNEL_PROBE_H
#define CUJIT_KERNEL_PROBE_H

#include "lib/kernel/Outline.h"
#include "lib/kernel/Type.h"

namespace cujit::kernel {

struct Probed {
  Type Own; ///< Unknown if a hole or an error could change it.
  Type Pointee;
  /// For a pointer to an array.
  std::optional<int64_t> Extent;
};

class Prober {
public:
  /// Each of \p Parameters is read as the only one of \p Of, given
  /// \p TemplateArguments (with their brackets; empty if they are not known).
  std::vector<Probed> probe(const Outline &Code, const Kernel &Of,
                            llvm::StringRef TemplateArguments,
                            llvm::ArrayRef<std::string> Parameters,
                            bool IsPacked);

private:
  std::map<std::string, std::vector<Probed>> Answers;
};

/// On one line.
std::string join(Tokens Words);

} // namespace cujit::kernel

#endif
