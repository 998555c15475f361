// Reads the kernels of a CUDA source.
#ifndef CUJIT_KERNEL_SIGNATURE_H
#define CUJIT_KERNEL_SIGNATURE_H

#include "lib/kernel/Source.h"
#include "lib/kernel/Type.h"
#include "llvm/ADT/StringRef.h"
#include <memory>

namespace cujit::kernel {

struct Parameter {
  Type Own;
  Type Pointee; ///< For a pointer.
  /// As written, on one line and with `...` for a hole: `const float *in`.
  std::string Spelling;
  std::optional<Location> Where;
};

struct Signature {
  std::string Name;
  std::optional<Location> Where; ///< Of its name.
  /// Those that are sure to come first, in this order.
  std::vector<Parameter> Parameters;
  /// Why there may be more; empty if there are none.
  std::string WhyIncomplete;
  std::optional<int64_t> MostThreads; ///< From __launch_bounds__.
};

/// How a lookup names its kernel.
enum class NamedBy : uint8_t {
  Symbol,     ///< As cuModuleGetFunction takes it, mangled or not.
  Expression, ///< As nvrtcGetLoweredName takes it.
  Either,     ///< CuPy and cuda.core try the expressions first.
};

struct Resolution {
  enum Kind : uint8_t {
    Unknown,
    Found,
    // No holes, unseen headers or other inputs could change any of these.
    Mangled, ///< It lacks `extern "C"`.
    Static,  ///< Or in an anonymous namespace, where that hides it.
    Template,
    NoSuchKernel,
    ExpressionNotAdded,
  };
  Kind Is = Unknown;
  /// If it is found. Else the kernel that was meant, if there is one.
  std::optional<Signature> Kernel;
  /// For the last two kinds, the nearest name or added expression, if any.
  std::string Nearest;
  /// As in "the name may come from 'common.cuh', which is out of view".
  std::string WhyUnknown;
};

/// Keeps what it has read, since many launches share one source.
class Reader {
public:
  Reader();
  ~Reader();

  /// \p Name may have holes.
  Resolution resolve(const Source &From, llvm::StringRef Name, NamedBy How);

private:
  struct Cache;
  std::unique_ptr<Cache> Kept;
};

} // namespace cujit::kernel

#endif
