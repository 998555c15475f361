#include "lib/cxx/Places.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cujit::cxx {

Places::Places(const ASTContext &Context, ir::Unit &Owner,
               ArrayRef<SourceLocation> Errors)
    : Context(Context), Sources(Context.getSourceManager()), Owner(Owner) {
  for (const SourceLocation Error : Errors) {
    if (Error.isInvalid())
      continue;
    const auto [File, Offset] =
        Sources.getDecomposedLoc(Sources.getFileLoc(Error));
    ErrorOffsets[path(File)].push_back(Offset);
  }
  for (auto &Entry : ErrorOffsets)
    llvm::sort(Entry.second);
}

StringRef Places::path(FileID File) {
  auto [Slot, IsNew] = Paths.try_emplace(File);
  if (const OptionalFileEntryRef Entry =
          IsNew ? Sources.getFileEntryRefForID(File) : std::nullopt) {
    SmallString<256> Absolute(Entry->getName());
    Sources.getFileManager().makeAbsolutePath(Absolute);
    llvm::sys::path::remove_dots(Absolute, /*remove_dot_dot=*/true);
    Slot->second = Owner.intern(Absolute);
    Texts[Slot->second] = Sources.getBufferData(File);
  }
  return Slot->second;
}

ir::Span Places::between(SourceLocation First, SourceLocation Last) {
  const auto [File, Begin] = Sources.getDecomposedLoc(First);
  const auto [LastFile, LastBegin] = Sources.getDecomposedLoc(Last);
  if (File != LastFile || LastBegin < Begin)
    return {path(File), Begin, Begin};
  return {path(File), Begin,
          LastBegin +
              Lexer::MeasureTokenLength(Last, Sources, Context.getLangOpts())};
}

static CharSourceRange inFile(SourceRange Range, const ASTContext &Context) {
  return Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Range),
                                  Context.getSourceManager(),
                                  Context.getLangOpts());
}

ir::Span Places::span(SourceRange Range) {
  if (Range.isInvalid())
    return {};
  if (Range.getBegin().isFileID() && Range.getEnd().isFileID())
    return between(Range.getBegin(), Range.getEnd());
  if (const CharSourceRange Written = inFile(Range, Context);
      Written.isValid()) {
    const auto [File, Begin] = Sources.getDecomposedLoc(Written.getBegin());
    return {path(File), Begin, Sources.getFileOffset(Written.getEnd())};
  }
  const CharSourceRange Use = Sources.getExpansionRange(Range);
  return between(Use.getBegin(), Use.getEnd());
}

bool Places::isWrittenOut(SourceRange Range) const {
  if (Range.isInvalid())
    return false;
  auto InText = [&](SourceLocation End) {
    return Sources.getFileLoc(End) == Sources.getSpellingLoc(End);
  };
  return (InText(Range.getBegin()) || InText(Range.getEnd())) &&
         ((Range.getBegin().isFileID() && Range.getEnd().isFileID()) ||
          inFile(Range, Context).isValid());
}

ir::Span Places::callName(SourceLocation Name, SourceLocation Closing) {
  if (Name.isInvalid())
    return {};
  const SourceLocation Spelt = Sources.getSpellingLoc(Name);
  const bool WholeCallInBody =
      Closing.isValid() &&
      Sources.getFileLoc(Closing) != Sources.getSpellingLoc(Closing) &&
      Sources.getFileID(Spelt) ==
          Sources.getFileID(Sources.getSpellingLoc(Closing)) &&
      Sources.getFileEntryRefForID(Sources.getFileID(Spelt)) &&
      !Sources.isInSystemHeader(Spelt);
  const SourceLocation Shown =
      WholeCallInBody ? Spelt : Sources.getFileLoc(Name);
  return between(Shown, Shown);
}

StringRef Places::spelling(SourceLocation Location) const {
  if (Location.isInvalid())
    return "";
  const SourceLocation Spelt = Sources.getSpellingLoc(Location);
  return {Sources.getCharacterData(Spelt),
          Lexer::MeasureTokenLength(Spelt, Sources, Context.getLangOpts())};
}

StringRef Places::spelling(SourceRange Range) const {
  if (Range.isInvalid() ||
      Sources.getFileID(Range.getBegin()) != Sources.getFileID(Range.getEnd()))
    return "";
  return Lexer::getSourceText(
      CharSourceRange::getTokenRange(Sources.getSpellingLoc(Range.getBegin()),
                                     Sources.getSpellingLoc(Range.getEnd())),
      Sources, Context.getLangOpts());
}

SourceLocation Places::after(SourceLocation Location) const {
  while (Location.isMacroID()) {
    const SourceLocation Next =
        Location.getLocWithOffset(static_cast<int>(spelling(Location).size()));
    if (!Sources.isAtEndOfImmediateMacroExpansion(Next, &Location))
      return Next;
  }
  return Location;
}

SmallVector<StringRef, 2>
Places::macrosStartingAt(SourceLocation Location) const {
  SmallVector<StringRef, 2> Names;
  while (Location.isMacroID() && Sources.isMacroBodyExpansion(Location) &&
         Sources.isAtStartOfImmediateMacroExpansion(Location, &Location))
    Names.push_back(spelling(Location));
  return Names;
}

bool Places::isSystem(SourceLocation Location) const {
  return Location.isInvalid() ||
         Sources.isInSystemHeader(Sources.getExpansionLoc(Location));
}

bool Places::hasError(const ir::Span &Where) const {
  const auto Found = ErrorOffsets.find(Where.Path);
  if (Found == ErrorOffsets.end())
    return false;
  const auto Next = llvm::lower_bound(Found->second, Where.Begin);
  return Next != Found->second.end() && *Next < Where.End;
}

SmallVector<StringRef> identifiersIn(StringRef Text) {
  SmallVector<StringRef> Found;
  auto IsWord = [](char C) { return llvm::isAlnum(C) || C == '_'; };
  while (!Text.empty()) {
    if (Text.consume_front("//")) {
      Text = Text.substr(Text.find_first_of("\r\n"));
    } else if (Text.consume_front("/*")) {
      Text = Text.split("*/").second;
    } else if (Text.consume_front("\"")) {
      while (!Text.empty() && !Text.consume_front("\"") && Text[0] != '\n' &&
             Text[0] != '\r')
        Text = Text.substr(Text[0] == '\\' ? 2 : 1);
    } else if (IsWord(Text[0])) {
      Found.push_back(Text.take_while(IsWord));
      Text = Text.drop_while(IsWord);
    } else {
      Text = Text.drop_front();
    }
  }
  return Found;
}

} // namespace cujit::cxx
