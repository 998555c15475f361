// Keeps a file's leading includes precompiled while the rest is edited.
#ifndef CUJIT_CXX_PARSE_PREAMBLE_H
#define CUJIT_CXX_PARSE_PREAMBLE_H

#include "lib/cxx/parse/Invocation.h"
#include "lib/cxx/parse/Listeners.h"
#include "clang/Frontend/PrecompiledPreamble.h"

namespace cujit::cxx {

struct Preamble {
  std::optional<clang::PrecompiledPreamble> Compiled;
  /// Its declarations outside system headers.
  std::vector<clang::LocalDeclID> UserDecls;
};

struct KeptPreambles::State {
  /// The preamble of \p Text, rebuilt if it or its headers changed; or null.
  const Preamble *get(const Input &File,
                      const clang::CompilerInvocation &Invocation,
                      const llvm::MemoryBuffer &Text,
                      const FileSystemRef &Files);

  std::map<std::pair<std::vector<std::string>, bool>, Preamble> ByCommand;
};

} // namespace cujit::cxx

#endif
