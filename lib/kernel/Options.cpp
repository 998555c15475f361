#include "lib/kernel/Options.h"
#include "lib/kernel/Tokens.h"

using llvm::StringRef;

namespace cujit::kernel {

static bool isAmong(StringRef Name, StringRef Words) {
  return llvm::is_contained(llvm::split(Words, ' '), Name);
}

static bool startsWithAny(StringRef Name, StringRef Words) {
  return llvm::any_of(llvm::split(Words, ' '),
                      [&](StringRef Word) { return Name.starts_with(Word); });
}

bool isToolkitHeader(StringRef Name) {
  if (hasHole(Name))
    return false;
  if (startsWithAny(Name, "cuda/ cub/ thrust/ cupy/ hip/ hipcub/ hiprand/ nv/ "
                          "rocprim/ crt/ sys/ cooperative_groups/ pycuda- "
                          "curand_ cuda_fp cuda_bf cuda_pipeline sm_ "
                          "cuda_awbarrier"))
    return true;
  if (Name.consume_back(".h"))
    return isAmong(
        Name, "assert builtin_types complex cooperative_groups ctype cuComplex "
              "cublas_v2 cuda cuda_device_runtime_api cuda_runtime "
              "cuda_runtime_api cuda_texture_types cufft curand "
              "device_atomic_functions device_functions "
              "device_launch_parameters driver_types float inttypes limits "
              "math math_constants math_functions mma stdarg stdbool stddef "
              "stdint stdio stdlib string surface_functions texture_types "
              "texture_fetch_functions time vector_functions vector_types");
  return isAmong(Name, "algorithm array cassert cfloat climits cmath complex "
                       "cstddef cstdint cstdio cstdlib cstring functional "
                       "initializer_list iostream limits numeric string tuple "
                       "type_traits utility vector memory random nvfunctional");
}

bool mayBeToolkitMacro(StringRef Name) {
  return startsWithAny(Name, "_ CUDA CU_ CUB_ CUPY HIP NV THRUST CCCL PYCUDA "
                             "INT_ UINT_ LONG_ SIZE_MAX FLT_ DBL_");
}

static void addToolkitMacros(Compiler ReadBy, Predefined &Result) {
  const auto Define = [&](std::string Macro) {
    Result.Macros.emplace_back(std::move(Macro), false);
  };
  for (const char *Name :
       {"__device__", "__host__", "__constant__", "__shared__", "__managed__",
        "__forceinline__", "__noinline__", "__inline__", "__grid_constant__",
        "__device_builtin__", "__cluster_dims__(...)", "__maxnreg__(...)",
        "__block_size__(...)"})
    Define(std::string(Name) + "=");
  Define("__global__=__global__");
  Define("__launch_bounds__=__launch_bounds__");
  Define("__align__(n)=__attribute__((aligned(n)))");
  Define("__builtin_align__(n)=__align__(n)");
  Define("__cplusplus=$");
  if (ReadBy == Compiler::Hiprtc) {
    Define("__HIPCC_RTC__");
    return;
  }
  Define("__CUDACC__");
  Define("__CUDA_ARCH__=$");
  if (ReadBy == Compiler::Nvrtc)
    Define("__CUDACC_RTC__");
  else
    Result.Macros.emplace_back("__CUDACC_RTC__", true);
}

static void addMacro(StringRef Macro, bool Removes, Compiler ReadBy,
                     Predefined &Result) {
  const StringRef Name = Macro.split('=').first;
  const StringRef Word = Name.split('(').first;
  if (Word.empty() || hasHole(Word) || !llvm::all_of(Word, isWordCharacter)) {
    Result.IsComplete = false;
    return;
  }
  // Several options in one string, or nvcc's list of macros.
  if (Macro.contains(" -") || Macro.contains('\n') ||
      (ReadBy == Compiler::Nvcc && Macro.contains(','))) {
    Result.IsComplete = false;
    Result.Macros.emplace_back(Word.str() + (Removes ? "" : "=$"), Removes);
    return;
  }
  Result.Macros.emplace_back(Macro.str(), Removes);
}

Predefined predefinedFor(const Source &From) {
  Predefined Result;
  Result.IsComplete = From.Options.Complete;
  addToolkitMacros(From.ReadBy, Result);
  const std::vector<std::string> &Options = From.Options.Known;
  for (size_t I = 0; I < Options.size(); ++I) {
    const std::string Whole = markHoles(Options[I]);
    StringRef Option = StringRef(Whole).trim();
    const auto Value = [&] {
      if (Option.empty())
        return ++I < Options.size() ? markHoles(Options[I]) : "$";
      return Option.ltrim("= \t").str();
    };
    if (Option.consume_front("-D") || Option.consume_front("--define-macro"))
      addMacro(Value(), /*Removes=*/false, From.ReadBy, Result);
    else if (Option.consume_front("-U") ||
             Option.consume_front("--undefine-macro"))
      addMacro(Value(), /*Removes=*/true, From.ReadBy, Result);
    else if (Option.consume_front("--pre-include") ||
             Option.consume_front("-include"))
      Result.Includes.push_back(Value());
    else if (startsWithAny(Option, "$ -$ --$ @ -optf --options-file") ||
             Option.contains("-D"))
      Result.IsComplete = false;
  }
  return Result;
}

} // namespace cujit::kernel
