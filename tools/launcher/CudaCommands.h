// Gives clang-tidy commands that it can run for CUDA files.
#ifndef CUJIT_LAUNCHER_CUDACOMMANDS_H
#define CUJIT_LAUNCHER_CUDACOMMANDS_H

#include "tools/launcher/CommandLine.h"
#include "llvm/Support/Error.h"

namespace cujit::launcher {

/// A temporary folder, made on the first write and removed with this object.
class ScratchFolder {
public:
  ScratchFolder() = default;
  ScratchFolder(const ScratchFolder &) = delete;
  ~ScratchFolder();

  llvm::Error write(llvm::StringRef Name, llvm::StringRef Text);
  const std::string &path() const { return Path; }

private:
  std::string Path;
};

/// If a source of \p Line is built by nvcc, or is CUDA with no flags for that,
/// points \p Line at a database of translated commands in \p Scratch.
llvm::Error translateCudaCommands(CommandLine &Line, ScratchFolder &Scratch);

} // namespace cujit::launcher

#endif
