// clang-tidy's options refer to its registry of modules. Defining an empty one
// here keeps its driver, the Static Analyzer and libz3 out of the program.
#include "llvm/Support/Registry.h"
#include "clang-tidy/ClangTidyModule.h"

using Modules = llvm::Registry<clang::tidy::ClangTidyModule>;
LLVM_INSTANTIATE_REGISTRY(::Modules)
