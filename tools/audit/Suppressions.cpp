#include "tools/audit/Suppressions.h"
#include "lib/cxx/MacroUses.h"
#include "tools/audit/Files.h"
#include "llvm/ADT/Sequence.h"

using llvm::StringRef;

namespace cujit::audit {

Suppressions::File::File(StringRef Path, StringRef Text)
    : Cells(languageOf(Path) == Language::Notebook
                ? llvm::expectedToOptional(python::Notebook::parse(Text))
                : std::nullopt),
      Comments(Cells ? StringRef(Cells->python()) : Text) {}

Suppressions::File &Suppressions::fileAt(const std::string &Path) {
  if (!Files.contains(Path))
    Files.try_emplace(Path, Path,
                      llvm::expectedToOptional(Shared.read(Path)).value_or(""));
  return Files.find(Path)->second;
}

/// A place on each line of a Python call, and at both ends of those around it.
static std::vector<unsigned> linesOfCall(fix::Source &Syntax,
                                         const ir::Span &Whole) {
  const fix::Outline *Code = Syntax.outline(Whole.Path);
  const fix::Node *Call = Code ? Code->at(Whole, fix::Node::Call) : nullptr;
  if (!Call)
    return {};
  std::vector<unsigned> Offsets;
  if (Call->Is == fix::Node::Call)
    for (size_t At = Call->Begin; At < Call->End;
         At = Code->Text.find('\n', At + 1))
      Offsets.push_back(At + 1);
  for (; Call && !Call->isStatement(); Call = Call->Parent)
    if (Call->Is == fix::Node::Call)
      Offsets.insert(Offsets.end(), {Call->Begin, Call->End - 1});
  return Offsets;
}

bool Suppressions::covers(fix::Source &Syntax, const Finding &Found,
                          const ir::Span &Whole) {
  File &Own = fileAt(Found.Where.Path);
  unsigned Offset = Found.Where.Begin;
  // A line of JSON may hold many lines of code.
  if (const std::optional<python::Notebook> &Cells = Own.Cells)
    Offset = *llvm::partition_point(
        llvm::seq<unsigned>(Cells->script().size()),
        [&](unsigned At) { return Cells->fileOffset(At) < Offset; });
  if (Own.Comments.suppresses(Found.Check, Offset))
    return true;
  if (Syntax.edition() >= fix::Edition::Python)
    return !Own.Comments.empty() &&
           llvm::any_of(linesOfCall(Syntax, Whole), [&](unsigned At) {
             return Own.Comments.suppresses(Found.Check, At);
           });
  return llvm::any_of(
      cxx::macroUsesOf(Syntax, Found.Where, Whole), [&](const Location &Use) {
        return fileAt(Use.Path).Comments.suppresses(Found.Check, Use.Begin);
      });
}

std::vector<FileError> Suppressions::problems() const {
  std::vector<FileError> Problems;
  for (const auto &Entry : Files)
    if (!Entry.second.Comments.problem().empty())
      Problems.push_back(
          {Entry.first().str(), Entry.second.Comments.problem()});
  return Problems;
}

} // namespace cujit::audit
