#include "tools/audit/Checker.h"
#include "tools/audit/CheckFile.h"
#include "tools/audit/SharedInputs.h"

using llvm::StringRef;

namespace cujit::audit {

struct Checker::State {
  std::unique_ptr<SharedInputs> Shared;
  Editing Editor;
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

BufferReport Checker::checkBuffer(StringRef Path) {
  Editing &Editor = Self->Editor = {};
  files::Footprint Asked; // NOLINT(misc-const-correctness): it records.
  Editor.Learnt.Found = checkFile(*Self->Shared, Path.str(), &Editor);
  for (const StringRef Key : Asked.Answers.keys()) {
    const files::Question What = files::Footprint::questionOf(Key);
    const StringRef Last = files::Footprint::subjectsOf(Key).back();
    if (What == files::Question::Text || What == files::Question::Type)
      Editor.Learnt.Paths.push_back(absolutePath(Last));
    else if (What == files::Question::Naming)
      Editor.Learnt.Words.push_back(Last.str());
  }
  return std::exchange(Editor.Learnt, {});
}

BufferReport Checker::checkAround(StringRef Path, unsigned Offset) {
  Editing &Editor = Self->Editor;
  Editor.Focus = Offset;
  Editor.Learnt.Found = checkFile(*Self->Shared, Path.str(), &Editor);
  return std::exchange(Editor.Learnt, {});
}

void Checker::closeBuffer(StringRef Path) { Self->Shared->dropUnsaved(Path); }

void Checker::refresh() { Self->Shared->refresh(); }

} // namespace cujit::audit
