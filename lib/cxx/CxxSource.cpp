#include "lib/cxx/CxxSource.h"
#include "lib/cxx/Outline.h"
#include "lib/fix/LineEnds.h"
#include "clang/AST/ASTContext.h"

using namespace clang;
using cujit::fix::Node;

namespace cujit::cxx {

std::optional<Edit> CxxSource::fileEdit(const ir::Span &Place,
                                        StringRef Text) const {
  return Edit{locate(Place), fix::endsLinesWithCR(Where->text(Place.Path))
                                 ? fix::withCarriageReturns(Text)
                                 : Text.str()};
}

const fix::Outline *CxxSource::outline(StringRef Path) {
  StringRef Text = Where->text(Path);
  if (Text.empty())
    return nullptr;
  if (!Files.count(Path) && fix::endsLinesWithCR(Text))
    Text = llvm::StringSaver(Memory).save(fix::withLineFeeds(Text));
  const auto [Slot, IsNew] = Files.try_emplace(Path, Path, Text);
  if (IsNew)
    outlineInto(Slot->second, *this, Functions);
  return &Slot->second;
}

const Node *CxxSource::definitionOf(const Node &Call) {
  const FunctionDecl *Callee = Callees.lookup(&Call);
  const FunctionDecl *Definition = nullptr;
  if (!Callee || !Callee->hasBody(Definition) || !Definition->getBody())
    return nullptr;
  const ir::Span Place = Where->span(Definition->getSourceRange());
  const fix::Outline *File = outline(Place.Path);
  const Node *Found = File ? File->at(Place, Node::Function) : nullptr;
  return Found && Found->Is == Node::Function ? Found : nullptr;
}

const SourceManager &sourceManagerOf(const fix::Source &Syntax) {
  return static_cast<const CxxSource &>(Syntax).Context.getSourceManager();
}

Places &placesOf(fix::Source &Syntax) {
  return *static_cast<CxxSource &>(Syntax).Where;
}

} // namespace cujit::cxx
