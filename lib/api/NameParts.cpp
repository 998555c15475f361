#include "lib/api/NameParts.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/GlobPattern.h"

using llvm::StringRef;

namespace cujit::api {

static constexpr StringRef Verb = "Get";

bool fitsPattern(StringRef Name, StringRef Pattern) {
  const auto Glob =
      llvm::expectedToOptional(llvm::GlobPattern::create(Pattern));
  return Glob && Glob->match(Name);
}

const Function *retrievalFitting(StringRef Pattern) {
  constexpr size_t ShortestPrefix = StringRef("nvvm").size();
  const size_t Hole = Pattern.find('*');
  if (Hole == StringRef::npos || Pattern.trim('*') == Verb ||
      (Hole < ShortestPrefix && !Pattern.contains(Verb)) ||
      !llvm::all_of(Pattern,
                    [](char C) { return llvm::isAlnum(C) || C == '*'; }))
    return nullptr;
  for (const Function &Entry : functions())
    if (Entry.Does == Action::Retrieve && fitsPattern(Entry.Name, Pattern))
      return &Entry;
  return nullptr;
}

namespace {

struct Parts {
  Parts() {
    for (const Function &Entry : functions()) {
      const StringRef Name = Entry.Name;
      const size_t Middle = Name.find(Verb);
      if (Middle == StringRef::npos)
        continue;
      if (Entry.Does == Action::QuerySize)
        Tails.insert(Name.substr(Middle));
      if (Entry.Does == Action::Retrieve)
        for (size_t End = Middle + Verb.size(); End < Name.size(); ++End)
          Heads.insert(Name.take_front(End));
    }
  }

  llvm::StringSet<> Heads;
  llvm::StringSet<> Tails;
};

} // namespace

bool isNamePartAt(StringRef Text, size_t At) {
  constexpr size_t LongestName = 40;
  static const Parts Known;
  const StringRef Word = Text.substr(At, LongestName).take_while(llvm::isAlnum);
  const StringRef After = Text.substr(At + Word.size()).ltrim(" \t");
  if (After.empty())
    return false;
  if (!Word.starts_with(Verb))
    return StringRef("#{%\"'").contains(After.front()) &&
           Known.Heads.contains(Word);
  return Word.ends_with("Size") && Known.Tails.contains(Word) &&
         (StringRef("),\"'").contains(After.front()) ||
          Text.take_front(At).rtrim(" \t").ends_with("##"));
}

} // namespace cujit::api
