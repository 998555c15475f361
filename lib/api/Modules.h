// Which functions of the catalog deal with modules and their kernels.
#ifndef CUJIT_API_MODULES_H
#define CUJIT_API_MODULES_H

#include "lib/api/Catalog.h"

namespace cujit::api {

/// Whether it finds, launches or configures a kernel, or finds a variable.
inline bool usesLoadedCode(const Function &Fn) {
  return Fn.Does == Action::LookUp || Fn.Does == Action::Launch ||
         Fn.Does == Action::Configure;
}

inline bool unloads(const Function &Fn) {
  return Fn.Does == Action::Destroy && Fn.Name.ends_with("Unload");
}

/// Whether its handle is a module, a library or a kernel.
inline bool isAboutModules(const Function &Fn) {
  return Fn.Does == Action::LoadImage || usesLoadedCode(Fn) || unloads(Fn);
}

/// What the user calls the handle that \p Fn loads or unloads.
inline llvm::StringRef moduleNoun(const Function &Fn) {
  return Fn.Name.contains("Library") ? "library" : "module";
}

/// Whether that function may end a context, which unloads its modules.
inline bool endsContext(llvm::StringRef Name) {
  return Name.contains("CtxDestroy") || Name.contains("PrimaryCtxRelease") ||
         Name.contains("PrimaryCtxReset") || Name.contains("DeviceReset") ||
         Name.contains("CtxDetach");
}

/// Whether that function stores an address which only the device can read.
inline bool allocatesOnDevice(llvm::StringRef Name) {
  return Name == "cudaMalloc" || Name == "cudaMallocAsync" ||
         Name == "cudaMallocPitch" || Name == "hipMalloc" ||
         Name == "hipMallocAsync" || Name == "hipMallocPitch";
}

} // namespace cujit::api

#endif
