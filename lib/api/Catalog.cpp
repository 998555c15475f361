#include "lib/api/Catalog.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

using llvm::StringRef;

namespace cujit::api {

bool isResult(Role R) {
  return llvm::is_contained({Role::OtherOut, Role::HandleOut, Role::SizeOut,
                             Role::BorrowedOut, Role::MajorOut, Role::MinorOut,
                             Role::VersionOut, Role::KernelOut},
                            R);
}

bool isScalarJitOption(int64_t Option) {
  // The rest take a buffer, take nothing, or only report a result.
  constexpr int64_t Last = 35;
  return Option >= 0 && Option <= Last &&
         !llvm::is_contained({2, 3, 5, 8, 17, 18, 25, 27}, Option);
}

std::optional<unsigned> Function::position(Role R) const {
  for (const auto &[Index, Param] : llvm::enumerate(Parameters))
    if (Param.Use == R)
      return Index;
  return std::nullopt;
}

llvm::ArrayRef<LibraryInfo> libraries() {
  static constexpr LibraryInfo All[] = {
      {Library::Nvrtc, "NVRTC", "nvrtc.h", "nvrtcResult", ""},
      {Library::Nvvm, "libNVVM", "nvvm.h", "nvvmResult", "nvvm"},
      {Library::NvJitLink, "nvJitLink", "nvJitLink.h", "nvJitLinkResult",
       "nvjitlink"},
      {Library::NvPtxCompiler, "nvPTXCompiler", "nvPTXCompiler.h",
       "nvPTXCompileResult", ""},
      {Library::NvFatbin, "nvFatbin", "nvFatbin.h", "nvFatbinResult",
       "nvfatbin"},
      {Library::Driver, "the driver", "cuda.h", "CUresult", ""},
      {Library::Hiprtc, "hiprtc", "hip/hiprtc.h", "hiprtcResult", ""},
      {Library::HipRuntime, "HIP", "hip/hip_runtime_api.h", "hipError_t", ""},
      {Library::CudaRuntime, "the runtime", "cuda_runtime_api.h", "cudaError_t",
       ""},
  };
  return All;
}

const LibraryInfo &info(Library Lib) {
  return libraries()[static_cast<size_t>(Lib)];
}

template <typename Row>
static llvm::StringMap<const Row *> indexByName(llvm::ArrayRef<Row> Rows) {
  llvm::StringMap<const Row *> Index;
  for (const Row &Entry : Rows)
    Index[Entry.Name] = &Entry;
  return Index;
}

const Function *findFunction(StringRef Name) {
  static const auto Index = indexByName(functions());
  // cuda.h renames to cuLinkCreate_v2, nvJitLink.h to __nvJitLinkCreate_12_0.
  if (Name.starts_with("__nvJitLink"))
    Name = Name.drop_front(2).rtrim("0123456789_");
  Name.consume_back("_ptsz");
  Name.consume_back("_v2");
  return Index.lookup(Name);
}

bool isNamedIn(StringRef Identifier) {
  // No stem covers what only launches or looks up: its wrappers are called from
  // so many places that following them all is slow.
  const auto Stems = {"rtc",   "nvvm",   "nvJit",    "nvPTX",
                      "nvFat", "cuLink", "LoadData", "LoadFromFile"};
  if (llvm::none_of(Stems,
                    [&](StringRef Stem) { return Identifier.contains(Stem); }))
    return findFunction(Identifier) != nullptr;
  return llvm::any_of(functions(), [&](const Function &Entry) {
    return Identifier.contains(Entry.Name);
  });
}

const Function *findSnakeFunction(StringRef Module, StringRef Name) {
  for (const Function &Entry : functions())
    if (!Name.empty() && Entry.SnakeName == Name &&
        info(Entry.Lib).SnakeModule == Module)
      return &Entry;
  return nullptr;
}

const Constant *findConstant(StringRef Name) {
  static const auto Index = indexByName(constants());
  return Index.lookup(Name);
}

const Function &destroyerOf(const Function &Creator) {
  const StringRef Made =
      Creator.Parameters[Creator.position(Role::HandleOut).value_or(0)].Type;
  return *llvm::find_if(functions(), [&](const Function &Entry) {
    return Entry.Does == Action::Destroy &&
           Made.starts_with(Entry.Parameters[0].Type);
  });
}

std::optional<int> ptxInputKind(Library Lib) {
  for (const Constant &Entry : constants())
    if (Entry.Lib == Lib && Entry.Name.ends_with("_INPUT_PTX"))
      return Entry.Value;
  return std::nullopt;
}

} // namespace cujit::api
