// Lookups and launches of kernels, in the same terms for every interface.
#ifndef CUJIT_KERNEL_LAUNCH_H
#define CUJIT_KERNEL_LAUNCH_H

#include "lib/ir/IR.h"
#include "lib/kernel/Signature.h"
#include <array>

namespace cujit::kernel {

/// How arguments reach the kernel.
enum class Interface : uint8_t {
  Addresses,     ///< kernelParams: the address of each argument.
  Buffer,        ///< `extra`: one packed buffer.
  BindingsTuple, ///< cuda.bindings' pair of values and types.
  HipTuple,      ///< hip-python's `extra`, which packs a tuple.
  CuPy,
  Core, ///< cuda.core
  PyCuda,
  PyCudaPrepared,
};

/// One argument as the host has it.
struct HostValue {
  enum Kind : uint8_t {
    Unknown,
    PythonInt,
    PythonFloat,
    PythonComplex,
    PythonBool,
    None,
    NumPyScalar,
    Ctypes, ///< A number, a c_void_p (Pointer) or a Structure (Record).
    /// Bytes of this type, whose address or place in a buffer is passed; or a
    /// value that the bindings' tuple or a prepared format converts to it.
    Stored,
    CuPyArray,
    GpuArray, ///< PyCUDA's; also In, Out and InOut of a host array.
    HostArray,
    Tensor,
    /// cuda.core's Buffer, PyCUDA's DeviceAllocation, CuPy's MemoryPointer,
    /// hip-python's DeviceArray, or the bindings' CUdeviceptr.
    DeviceMemory,
    /// In a list of addresses, something that is certain not to be one: a
    /// device pointer or a number. In the bindings' tuple, a CUdeviceptr that
    /// is declared c_void_p.
    NotItsAddress,
  };
  Kind Is = Unknown;
  /// Of a scalar or, for an array, of its elements.
  Type Of;
  /// For Stored in C and C++, what a pointer points to; for DeviceMemory, what
  /// was copied into it.
  Type Pointee;
  /// For Stored in a tuple or a prepared call, what is converted to it.
  Kind ConvertedFrom = Unknown;
  std::optional<int64_t> Integer; ///< Also 0 for the float 0.0.
  std::optional<double> Real;
  /// Of an array: 1 for one with no dimension.
  std::optional<int64_t> Elements;
  /// An integer that is an address, as `data_ptr()` gives.
  bool IsAddress = false;
  /// A size or a length.
  bool IsNotNegative = false;
  std::optional<unsigned> Offset; ///< In a Buffer.
  /// The expression in the launch's own list, or else wherever it is listed.
  ir::Span Where;
  /// For an address whose storage is gone by the launch, what freed it.
  ir::Span FreedAt;
};

/// A call in the host code.
struct Call {
  ir::Span Where; ///< Of the callee's name.
  ir::Span Whole;
  std::string Function; ///< The one around it.
  /// The calls that lead here from where the analysis began, innermost first.
  std::vector<ir::Span> Callers;
};

struct Lookup : Call {
  /// Null if the source is not known, and WhyUnknown then says why.
  std::shared_ptr<const Source> From;
  std::string WhyUnknown;
  std::string Name; ///< With holes.
  NamedBy How = NamedBy::Symbol;
  /// The code is written to go on without this kernel.
  bool IsOptional = false;
};

using Extents = std::array<std::optional<int64_t>, 3>;

struct Launch : Call {
  std::string Api; ///< `cuLaunchKernel`, `cupy.RawKernel`, ...
  Interface Through = Interface::Addresses;
  Lookup Kernel;

  /// Those that are sure to come first, in this order.
  std::vector<HostValue> Arguments;
  bool HasAllArguments = false;
  std::optional<int64_t> BufferSize; ///< As the launch is told it.

  Extents Grid;
  Extents Block;
  std::optional<int64_t> SharedBytes;
  /// Nothing can have raised the kernel's limit on shared memory.
  bool HasDefaultSharedLimit = false;
  bool IsHip = false;

  /// What NumPy or CuPy is called at the launch, if it is imported there.
  std::string NumPy;
};

/// One launch or lookup may occur several times, once for each way to it.
struct Uses {
  std::vector<Lookup> Lookups;
  std::vector<Launch> Launches;
};

} // namespace cujit::kernel

#endif
