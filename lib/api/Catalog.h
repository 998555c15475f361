// What each function of CUDA's JIT libraries does with its arguments.
#ifndef CUJIT_API_CATALOG_H
#define CUJIT_API_CATALOG_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>
#include <vector>

namespace cujit::api {

enum class Library : uint8_t {
  Nvrtc,
  Nvvm,
  NvJitLink,
  NvPtxCompiler,
  NvFatbin,
  Driver,
  Hiprtc,
  HipRuntime,
  CudaRuntime,
};

enum class Action : uint8_t {
  Create,
  Destroy,
  Compile, ///< Compiles, verifies or links; replaces the handle's outputs.
  AddInput,
  QuerySize,
  Retrieve,
  AddName,
  GetName,
  LoadImage,
  LookUp, ///< Finds a kernel or a variable in a module.
  Launch,
  Configure, ///< Sets an attribute of a kernel.
  QueryVersion,
  Inspect, ///< Reads its arguments and changes nothing.
};

enum class Role : uint8_t {
  Other,
  OtherOut,
  Handle,
  HandleOut,
  HandleAddress, ///< Read, then set to null.
  SizeOut,
  Destination,
  String, ///< Read up to its terminator.
  Source, ///< Source text, read up to its terminator.
  ProgramName,
  OptionCount,
  Options,
  HeaderCount,
  Headers,
  JitCount,
  JitKeys,
  JitValues,
  InputKind,
  Image, ///< PTX, read up to its terminator, or a binary.
  ImageSize,
  BorrowedOut, ///< Receives a pointer that dies with the handle.
  MajorOut,
  MinorOut,
  VersionOut, ///< Both numbers in one.
  KernelName,
  KernelOut,
  Kernel,
  Extent, ///< The grid's three, then the block's.
  SharedBytes,
  LaunchConfig, ///< A structure that holds those.
  KernelParams,
  Extra,
};

/// Python bindings return these instead of taking them.
bool isResult(Role R);

enum class Content : uint8_t {
  Log,
  Ptx,
  Cubin,
  LtoIr,
  OtherBinary,
  PtxOrBinary, ///< Depends on the compile options.
  Integers,
};

/// Something a handle holds that is fetched by a size query and a retrieval.
struct Output {
  llvm::StringRef Noun;
  llvm::StringRef Query;
  llvm::StringRef Getter;
  Content Holds;
  /// What the query reports when there is nothing to fetch; none where it
  /// fails instead or the output is never empty.
  std::optional<int> EmptySize;
  /// Bytes that the getter writes when there is nothing to fetch.
  int EmptyWrite;
  /// Whether the size counts a terminator, which the getter writes.
  bool Terminated;

  bool isLog() const { return Holds == Content::Log; }
  bool isBinary() const {
    return Holds == Content::Cubin || Holds == Content::LtoIr ||
           Holds == Content::OtherBinary;
  }
  int elementSize() const { return Holds == Content::Integers ? 4 : 1; }
};

struct Parameter {
  llvm::StringRef Type; ///< As C spells it.
  llvm::StringRef Name;
  Role Use = Role::Other;
};

struct Function {
  llvm::StringRef Name;
  Library Lib;
  Action Does;
  std::vector<Parameter> Parameters;
  /// Its name in cuda.bindings, where that is not the C name.
  llvm::StringRef SnakeName = "";
  /// Set for size queries and retrievals.
  const Output *Fetches = nullptr;
  /// A null handle crashes the process in some releases.
  bool CrashesOnNull = false;

  std::optional<unsigned> position(Role R) const;
};

struct LibraryInfo {
  Library Lib;
  llvm::StringRef Name;
  llvm::StringRef Header;
  llvm::StringRef StatusType;
  /// The module of cuda.bindings with snake-case functions that raise, if any.
  llvm::StringRef SnakeModule;
};

struct Constant {
  Library Lib;
  llvm::StringRef Enum;
  llvm::StringRef Name;
  int Value;
};

/// Values that CUjit_option, cudaJitOption and hipJitOption share.
enum JitOption : uint8_t {
  JitInfoLog = 3,
  JitInfoLogSize = 4,
  JitErrorLog = 5,
  JitErrorLogSize = 6,
};

/// Whether the option's value is a number stored in the pointer slot itself.
bool isScalarJitOption(int64_t Option);

llvm::ArrayRef<Function> functions();
llvm::ArrayRef<Constant> constants();
llvm::ArrayRef<LibraryInfo> libraries();

const LibraryInfo &info(Library Lib);
/// Looks up a C name, with or without the version marks that headers add.
const Function *findFunction(llvm::StringRef Name);
/// Whether an identifier holds the name of a function, as a wrapper's often
/// does.
bool isNamedIn(llvm::StringRef Identifier);
/// Whether the function only puts a status into words.
inline bool describesStatus(llvm::StringRef Name) {
  return Name.ends_with("GetErrorString") || Name.ends_with("GetErrorName");
}
const Function *findSnakeFunction(llvm::StringRef Module, llvm::StringRef Name);
const Constant *findConstant(llvm::StringRef Name);
/// The function that destroys what \p Creator makes.
const Function &destroyerOf(const Function &Creator);
/// The value of \p Lib's input kind for PTX, if it has one.
std::optional<int> ptxInputKind(Library Lib);

} // namespace cujit::api

#endif
