#include "lib/cxx/parse/Declarations.h"
#include "lib/api/Catalog.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"

using llvm::StringRef;

namespace cujit::cxx {

// Each text holds what the catalog does not: the types, macros and functions
// that stand next to JIT calls in real code.

static constexpr StringRef Nvrtc = R"(
const char *nvrtcGetErrorString(nvrtcResult);
)";

static constexpr StringRef Nvvm = R"(
const char *nvvmGetErrorString(nvvmResult);
nvvmResult nvvmVersion(int *, int *);
nvvmResult nvvmIRVersion(int *, int *, int *, int *);
)";

static constexpr StringRef NvJitLink = R"(
)";

static constexpr StringRef NvPtxCompiler = R"(
)";

static constexpr StringRef NvFatbin = R"(
const char *nvFatbinGetErrorString(nvFatbinResult);
nvFatbinResult nvFatbinVersion(unsigned int *, unsigned int *);
)";

/// The types of the catalog's parameters that are not handles.
static constexpr StringRef DriverTypes = R"(
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUstream_st *CUstream;
typedef struct CUkern_st *CUkernel;
typedef enum CUfunction_attribute_enum {
  CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8
} CUfunction_attribute;
typedef struct CUlaunchConfig_st {
  unsigned int gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ;
  unsigned int sharedMemBytes;
  CUstream hStream;
  struct CUlaunchAttribute_st *attrs;
  unsigned int numAttrs;
} CUlaunchConfig;
)";

static constexpr StringRef HipTypes = R"(
typedef void *hipDeviceptr_t;
typedef struct ihipStream_t *hipStream_t;
typedef struct ihipModuleSymbol_t *hipFunction_t;
)";

static constexpr StringRef Driver = R"(
#define CUDA_VERSION 13000
#define CUDAAPI
#define CU_LAUNCH_PARAM_END ((void *)0)
#define CU_LAUNCH_PARAM_BUFFER_POINTER ((void *)1)
#define CU_LAUNCH_PARAM_BUFFER_SIZE ((void *)2)
typedef struct CUctx_st *CUcontext;
typedef struct CUevent_st *CUevent;
typedef enum CUjit_option CUjit_option_enum;
typedef int CUjit_target;
#define CU_JIT_NUM_OPTIONS ((CUjit_option)36)
typedef enum {
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76
} CUdevice_attribute;
CUresult cuGetErrorName(CUresult, const char **);
CUresult cuGetErrorString(CUresult, const char **);
CUresult cuInit(unsigned int);
CUresult cuDeviceGet(CUdevice *, int);
CUresult cuDeviceGetAttribute(int *, CUdevice_attribute, CUdevice);
)";

static constexpr StringRef Hiprtc = R"(
const char *hiprtcGetErrorString(hiprtcResult);
hiprtcResult hiprtcVersion(int *, int *);
)";

static constexpr StringRef HipRuntime = R"(
#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 4
#define HIP_VERSION 60400000
#define HIP_LAUNCH_PARAM_BUFFER_POINTER ((void *)1)
#define HIP_LAUNCH_PARAM_BUFFER_SIZE ((void *)2)
#define HIP_LAUNCH_PARAM_END ((void *)3)
typedef int hipDevice_t;
typedef struct ihipCtx_t *hipCtx_t;
typedef struct ihipEvent_t *hipEvent_t;
const char *hipGetErrorString(hipError_t);
)";

static constexpr StringRef Keywords = R"(
#ifndef __global__
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(n) __attribute__((aligned(n)))
#endif
typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  dim3(unsigned int = 1, unsigned int = 1, unsigned int = 1);
#endif
} dim3;
)";

static constexpr StringRef RuntimeTypes = R"(
#include <cujit/keywords.h>
#include <stddef.h>
#define CUDART_VERSION 13000
typedef enum cudaError { cudaSuccess = 0, cudaErrorUnknown = 999 } cudaError_t;
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct cudaDeviceProp {
  char name[256];
  int major, minor;
} cudaDeviceProp;
)";

static constexpr StringRef CudaRuntime = R"(
const char *cudaGetErrorString(cudaError_t);
cudaError_t cudaGetDevice(int *);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *, int);
)";

static constexpr StringRef CudaLanguage = R"(
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#if __has_include(<crt/host_defines.h>)
#include <cuda_runtime.h>
#else
#include <cujit/runtime.h>
#endif
#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)
#undef __host__
#undef __device__
#undef __global__
#undef __shared__
#undef __constant__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, void * = 0);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0,
                                                void * = 0);
)";

static constexpr StringRef CLibrary = R"(
/* size_t NULL FILE stderr stdout bool true false EXIT_FAILURE uint8_t uint32_t
   uint64_t uintptr_t malloc calloc free printf fprintf strlen exit */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
)";

// Without <cmath>, whose log() clashes with many a variable.
static constexpr StringRef StandardHeaders =
    "algorithm array atomic chrono cstddef cstdint cstdio cstdlib cstring "
    "deque "
    "filesystem fstream functional iomanip iostream limits list map memory "
    "mutex numeric optional set sstream stdexcept string string_view thread "
    "tuple type_traits unordered_map unordered_set utility variant vector";

static StringRef additions(api::Library Lib) {
  static constexpr StringRef InOrder[] = {
      Nvrtc,  Nvvm,   NvJitLink,  NvPtxCompiler, NvFatbin,
      Driver, Hiprtc, HipRuntime, CudaRuntime};
  return InOrder[static_cast<size_t>(Lib)];
}

static void declareEnums(api::Library Lib, llvm::StringSet<> &Declared,
                         llvm::raw_ostream &OS) {
  llvm::MapVector<StringRef, std::string> Enums;
  for (const api::Constant &Entry : api::constants())
    if (Entry.Lib == Lib)
      Enums[Entry.Enum] +=
          (Entry.Name + " = " + llvm::Twine(Entry.Value) + ", ").str();
  for (const auto &[Name, Members] : Enums) {
    Declared.insert(Name);
    OS << "typedef enum " << Name << " { " << Members << "} " << Name << ";\n";
  }
}

/// The struct that a handle points to, which smart pointers are declared with.
static std::string tagOf(StringRef Handle) {
  if (Handle == "nvJitLinkHandle" || Handle == "nvPTXCompilerHandle")
    return Handle.drop_back(StringRef("Handle").size()).str();
  if (Handle == "hiprtcLinkState")
    return "ihiprtcLinkState";
  if (Handle == "CUlibrary" || Handle == "cudaLibrary_t")
    return "CUlib_st";
  if (Handle == "cudaKernel_t")
    return "CUkern_st";
  return Handle.starts_with("nv") || Handle == "hiprtcProgram"
             ? ("_" + Handle).str()
             : (Handle + "_st").str();
}

static std::string declareLibrary(const api::LibraryInfo &Library) {
  std::string Text = "#include <stddef.h>\n#include <stdint.h>\n";
  llvm::raw_string_ostream OS(Text);
  llvm::StringSet<> Declared = {"void",     "char",   "int",
                                "unsigned", "size_t", "uint32_t"};
  declareEnums(Library.Lib, Declared, OS);
  StringRef Own = Library.Lib == api::Library::Driver ? DriverTypes : "";
  if (Library.Lib == api::Library::HipRuntime)
    Own = HipTypes;
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(Own, Words, " \n;*");
  Declared.insert(Words.begin(), Words.end());
  OS << Own << "#ifdef __cplusplus\nextern \"C\" {\n#endif\n";
  for (const api::Function &Entry : api::functions()) {
    if (Entry.Lib != Library.Lib)
      continue;
    llvm::SmallVector<StringRef> Types;
    for (const api::Parameter &Param : Entry.Parameters) {
      StringRef Base = Types.emplace_back(Param.Type);
      Base.consume_front("const ");
      Base = Base.split(' ').first;
      // Every other type is a handle.
      if (Declared.insert(Base).second)
        OS << "typedef struct " << tagOf(Base) << " *" << Base << ";\n";
    }
    OS << Library.StatusType << ' ' << Entry.Name << '('
       << llvm::join(Types, ", ") << ");\n";
  }
  OS << additions(Library.Lib) << "#ifdef __cplusplus\n}\n#endif\n";
  return Text;
}

static std::vector<BuiltinHeader> makeHeaders() {
  std::vector<BuiltinHeader> Headers;
  auto Add = [&](StringRef Name, const llvm::Twine &Text) {
    Headers.push_back({Name.str(), ("#pragma once\n" + Text).str()});
  };
  Add("cujit/c_library.h", CLibrary);
  for (const api::LibraryInfo &Library : api::libraries())
    if (Library.Lib == api::Library::CudaRuntime)
      Add("cujit/runtime.h", RuntimeTypes + declareLibrary(Library));
    else
      Add(Library.Header, declareLibrary(Library));
  for (const StringRef Name : {"cuda_runtime.h", "cuda_runtime_api.h",
                               "builtin_types.h", "driver_types.h"})
    Add(Name, "#include <cujit/runtime.h>\n");
  Add("cudaTypedefs.h", "#include <cuda.h>\n");
  Add("hiprtc.h", "#include <hip/hiprtc.h>\n");
  Add("hip/hip_runtime.h",
      "#include <cujit/keywords.h>\n#include <hip/hip_runtime_api.h>\n");
  Add("cujit/keywords.h", Keywords);
  Add(CudaPrelude, CudaLanguage);
  std::string Includes;
  for (const StringRef Name : llvm::split(StandardHeaders, ' '))
    Includes +=
        ("#if __has_include(<" + Name + ">)\n#include <" + Name + ">\n#endif\n")
            .str();
  Add(StandardPrelude, Includes);
  return Headers;
}

llvm::ArrayRef<BuiltinHeader> builtinHeaders() {
  static const std::vector<BuiltinHeader> Headers = makeHeaders();
  return Headers;
}

const BuiltinHeader *headerDeclaring(StringRef Name) {
  static const llvm::StringMap<const BuiltinHeader *> Index = [] {
    llvm::StringMap<const BuiltinHeader *> Words;
    for (const BuiltinHeader &Header : builtinHeaders()) {
      const bool IsLibc = &Header == builtinHeaders().begin();
      llvm::SmallVector<StringRef> Pieces;
      llvm::SplitString(Header.Text, Pieces, " \n(),;*");
      for (const StringRef Word : Pieces)
        if (IsLibc || Word.starts_with_insensitive("nv") ||
            Word.starts_with_insensitive("cu") ||
            Word.starts_with_insensitive("hip"))
          Words.try_emplace(Word, &Header);
    }
    return Words;
  }();
  return Index.lookup(Name);
}

} // namespace cujit::cxx
