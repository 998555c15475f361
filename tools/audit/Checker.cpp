#include "tools/audit/Checker.h"
#include "tools/audit/CheckFile.h"
#include "tools/audit/SharedInputs.h"

using llvm::StringRef;

namespace cujit::audit {

struct Checker::State {
  std::unique_ptr<SharedInputs> Shared;
};

Checker::Checker(std::unique_ptr<State> Self) : Self(std::move(Self)) {}
Checker::~Checker() = default;

llvm::Expected<std::unique_ptr<Checker>>
Checker::create(CheckerOptions Options) {
  auto Self = std::make_unique<State>();
  if (llvm::Error Problem =
          SharedInputs::create(std::move(Options)).moveInto(Self->Shared))
    return Problem;
  if (const std::optional<FileError> &Problem = Self->Shared->databaseError())
    return llvm::createStringError(Problem->Message);
  return std::unique_ptr<Checker>(new Checker(std::move(Self)));
}

void Checker::setBuffer(StringRef Path, StringRef Text) {
  Self->Shared->setUnsaved(Path, Text.str());
}

Report Checker::checkBuffer(StringRef Path) {
  return checkFile(*Self->Shared, Path.str());
}

void Checker::closeBuffer(StringRef Path) { Self->Shared->dropUnsaved(Path); }

void Checker::refresh() { Self->Shared->refresh(); }

} // namespace cujit::audit
