// Paths, languages, and reading source files.
#ifndef CUJIT_AUDIT_FILES_H
#define CUJIT_AUDIT_FILES_H

#include "lib/api/Recognizer.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <cstdint>
#include <optional>
#include <string>

namespace cujit::audit {

enum class Language : uint8_t {
  C,
  Cxx,
  Cuda,
  Header, ///< Or any other file that may be C or C++.
  Python,
  Cython,
  Notebook,
};

inline bool isPythonFamily(Language Kind) { return Kind >= Language::Python; }

/// Judges by the extension and then, given \p Text, by a `#!` line.
std::optional<Language> languageOf(llvm::StringRef Path,
                                   llvm::StringRef Text = "");

/// Absolute and without dots; links stay as they are spelled.
std::string absolutePath(llvm::StringRef Path);
/// On disk or in an archive. \p Path may have dots.
bool fileExists(llvm::StringRef Path);
std::string joinPath(llvm::StringRef Folder, llvm::StringRef Name);
/// Whether \p Path is \p Folder or lies below it.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

/// Reads many files through one buffer.
class Reader {
public:
  /// The text is valid until the next call. Only the start of a binary file
  /// is read. Never blocks on a pipe.
  llvm::Expected<llvm::StringRef> read(const std::string &Path);

private:
  std::string Buffer;
};

enum class Screening : uint8_t { Irrelevant, Relevant, Binary };

/// Whether \p Text is worth parsing. Fails if it is, but is too large or in an
/// encoding that is not supported.
llvm::Expected<Screening> screen(llvm::StringRef Text, Language Kind,
                                 const api::Recognizer &Names);

/// Calls \p Body with each index below \p Count. No thread outlives the call,
/// as those of LLVM's pool would, so the process can still fork.
void inParallel(size_t Count, unsigned Threads,
                llvm::function_ref<void(size_t Index, Reader &)> Body,
                size_t WorthAThread = 16);

} // namespace cujit::audit

#endif
