// Sets Clang up for a file.
#ifndef CUJIT_CXX_PARSE_INVOCATION_H
#define CUJIT_CXX_PARSE_INVOCATION_H

#include "lib/cxx/Instance.h"
#include "lib/cxx/parse/Parser.h"

namespace cujit::cxx {

/// The folder of the CUDA toolkit's headers, or "".
std::string toolkitHeaders();

/// Clang's command line for \p File, without the standard prelude.
std::vector<std::string> commandFor(const Input &File);

llvm::Expected<InvocationRef>
makeInvocation(llvm::ArrayRef<std::string> Command);

/// The folders that are searched for system headers, built-in ones included.
std::vector<std::string> systemFolders(const clang::CompilerInvocation &);

} // namespace cujit::cxx

#endif
