// What a path knows of a program, linker, link state, module or kernel.
#ifndef CUJIT_ANALYSIS_HANDLE_H
#define CUJIT_ANALYSIS_HANDLE_H

#include "lib/analysis/Value.h"
#include <memory>

namespace cujit::analysis {

struct Option {
  std::string Text; ///< With ir::Hole for unknown parts.
  const ir::Op *MadeAt = nullptr;
  SymbolSet Sources;
};

/// The options of a compile, as far as they are known.
struct OptionList {
  std::vector<Option> Known;
  bool Complete = false; ///< There are no others, and none starts unknown.
};

struct Provenance;

struct Handle {
  enum Kind : uint8_t {
    Builder, ///< A program, linker or link state.
    Module,  ///< Or a library.
    Kernel,
    Variable, ///< The address of one in a module.
  };

  Symbol Id = NoSymbol;
  Kind Is = Builder;
  /// The module that a kernel or a variable was found in.
  Symbol Within = NoSymbol;
  /// The source behind it; followed in C and C++ only.
  std::shared_ptr<const Provenance> Code;
  /// An attribute of one of the module's kernels may have been set.
  bool IsConfigured = false;
  api::Library Lib = api::Library::Nvrtc;
  Place CreatedAt; ///< Unset if it came from elsewhere.
  Place CompiledAt;
  Place DestroyedAt;
  const api::Function *Creator = nullptr;
  const api::Function *Compiler = nullptr;
  Symbol CreateStatus = NoSymbol;
  Symbol CompileStatus = NoSymbol;
  SymbolSet InputStatuses;
  /// The status of the latest input that came after a size was asked for. A
  /// fatbin or a linker's log grows with it, though nothing is compiled.
  Symbol GrownBy = NoSymbol;
  std::shared_ptr<const OptionList> Options;
  /// Unknown code got it, and may have done anything with it.
  bool Escaped = false;
  /// Something out of view will destroy it.
  bool Owned = false;
  Value Name;
  bool MayInclude = true;
  /// What the driver goes on using until the handle is destroyed.
  llvm::SmallVector<Value, 0> Retained;
  /// The latest query for each output.
  llvm::SmallVector<std::pair<const api::Output *, const ir::Op *>, 2> Queries;

  const ir::Op *queryFor(const api::Output *Wanted) const {
    for (const auto &[Output, At] : Queries)
      if (Output == Wanted)
        return At;
    return nullptr;
  }
};

} // namespace cujit::analysis

#endif
