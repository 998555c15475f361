#include "lib/python/Frontend.h"
#include "lib/python/Lowering.h"
#include "lib/python/Outline.h"
#include "lib/python/launch/Launches.h"

namespace cujit::python {

/// An error that names no API may be a valid form that the grammar lacks.
static std::optional<unsigned> firstLoss(const Tree &Source,
                                         const api::Recognizer &Names) {
  if (!Source.Mistakes.empty())
    return Source.Mistakes.front().At;
  for (const Ast Error : Source.errors())
    if (Error.is("ERROR") && Names.isMentionedIn(Error.text()))
      return Error.begin();
  return std::nullopt;
}

llvm::Expected<fix::Lowered> lower(llvm::StringRef Path, llvm::StringRef Text,
                                   Dialect Kind, const api::Recognizer &Names,
                                   bool NeedsIr) {
  auto Result = std::make_unique<ir::Unit>(
      Kind == Dialect::Cython ? ir::Language::Cython : ir::Language::Python);
  Result->MainFile = Result->intern(Path);
  if (!NeedsIr && Kind == Dialect::Python && !launch::mayLaunch(Text))
    return fix::Lowered{std::move(Result), nullptr, {}};
  llvm::Expected<std::unique_ptr<Tree>> Source = Tree::parse(Text, Kind);
  if (!Source)
    return Source.takeError();
  // The only launch may be in text that is lost.
  const bool MayLaunch =
      launch::mayLaunch(**Source) ||
      (!(*Source)->Mistakes.empty() && launch::mayLaunch(Text));
  if (!NeedsIr && !MayLaunch)
    return fix::Lowered{std::move(Result), nullptr, {}};
  std::vector<std::string> Errors((*Source)->errors().size(), "syntax error");
  const std::optional<unsigned> LostAt = firstLoss(**Source, Names);
  auto Scope = std::make_unique<Module>(**Source, Names, *Result);
  if (NeedsIr)
    Lowering::lowerModule(*Scope);
  decltype(fix::Lowered::FindLaunches) FindLaunches;
  // The syntax owns the tree.
  if (MayLaunch)
    FindLaunches = [Parsed = Source->get(), Unit = Result.get()](
                       ir::Workspace *Files, kernel::Uses &Found) {
      launch::findLaunches(*Parsed, *Unit, Files, Found);
    };
  return fix::Lowered{std::move(Result),
                      makeSource(std::move(*Source), std::move(Scope)),
                      std::move(Errors), std::move(FindLaunches), LostAt};
}

std::vector<std::string> commentsIn(llvm::StringRef Text, Dialect Kind) {
  std::vector<std::string> Comments;
  if (const auto Source = llvm::expectedToOptional(Tree::parse(Text, Kind)))
    for (const auto &[Begin, End] : (*Source)->comments())
      Comments.push_back((*Source)->code().slice(Begin, End).str());
  return Comments;
}

} // namespace cujit::python
