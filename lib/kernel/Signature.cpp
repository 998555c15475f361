#include "lib/kernel/Signature.h"

namespace cujit::kernel {
struct Reader::Cache {};
Reader::Reader() = default;
Reader::~Reader() = default;
Resolution Reader::resolve(const Source &, llvm::StringRef, NamedBy) { return {}; }
} // namespace cujit::kernel
