#include "lib/cxx/MacroUses.h"
#include "lib/cxx/CxxSource.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cujit::cxx {

std::vector<Location> macroUsesOf(fix::Source &Syntax, const Location &Token,
                                  const ir::Span &Whole) {
  const SourceManager &Sources = sourceManagerOf(Syntax);
  auto PlaceOf = [&](SourceLocation InFile) {
    const auto [File, Offset] = Sources.getDecomposedLoc(InFile);
    return ir::Span{placesOf(Syntax).path(File), Offset, Offset};
  };
  std::vector<Location> Uses;
  const unsigned Count = Sources.local_sloc_entry_size();
  // The first entry is a placeholder.
  for (unsigned Index = 1; Index < Count; ++Index) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
    if (!Entry.isExpansion())
      continue;
    const unsigned Next = Index + 1 < Count
                              ? Sources.getLocalSLocEntry(Index + 1).getOffset()
                              : Sources.getNextLocalOffset();
    const SrcMgr::ExpansionInfo &Expansion = Entry.getExpansion();
    const auto [File, Begin] =
        Sources.getDecomposedSpellingLoc(Expansion.getSpellingLoc());
    if (Token.Begin < Begin ||
        Token.Begin - Begin >= Next - Entry.getOffset() - 1 ||
        placesOf(Syntax).path(File) != Token.Path)
      continue;
    SourceLocation Use = Expansion.getExpansionLocStart();
    // An argument is expanded where it is written, a body wherever it is used.
    const SourceLocation Written =
        Expansion.isMacroArgExpansion()
            ? Expansion.getSpellingLoc().getLocWithOffset(
                  static_cast<int>(Token.Begin - Begin))
            : Use;
    if (!Whole.contains(PlaceOf(Sources.getFileLoc(Written))))
      continue;
    for (;; Use = Sources.getImmediateExpansionRange(Use).getBegin()) {
      const ir::Span Place = PlaceOf(Sources.getSpellingLoc(Use));
      if (Place.isValid())
        Uses.push_back({Place.Path.str(), Place.Begin, Place.End});
      if (Use.isFileID())
        break;
    }
  }
  return Uses;
}

} // namespace cujit::cxx
