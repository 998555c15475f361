#include "tools/audit/Ignore.h"
#include "tools/audit/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <fnmatch.h>

using llvm::ArrayRef;
using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace cujit::audit {

static bool isSpecial(char C) {
  return C == '*' || C == '?' || C == '[' || C == ']' || C == '\\';
}

static bool matchesName(const std::string &Glob, StringRef Name) {
  if (Glob.empty() || Name.empty())
    return false;
  // Nearly every pattern fails on its first or last character.
  if ((!isSpecial(Glob.back()) && Glob.back() != Name.back()) ||
      (!isSpecial(Glob.front()) && Glob.front() != Name.front()))
    return false;
  return fnmatch(Glob.c_str(), llvm::SmallString<128>(Name).c_str(), 0) == 0;
}

/// `**` stands for any number of names. Only the latest one is ever retried.
static bool matchesNames(ArrayRef<std::string> Globs,
                         ArrayRef<StringRef> Names) {
  std::optional<std::pair<size_t, size_t>> Retry;
  size_t Glob = 0;
  for (size_t Name = 0; Name < Names.size();) {
    if (Glob < Globs.size() && Globs[Glob] == "**") {
      Retry = {++Glob, Name};
    } else if (Glob < Globs.size() && matchesName(Globs[Glob], Names[Name])) {
      ++Glob;
      ++Name;
    } else if (Retry) {
      Glob = Retry->first;
      Name = ++Retry->second;
    } else {
      return false;
    }
  }
  return Glob == Globs.size();
}

void IgnoreRules::add(StringRef Line) {
  Pattern New;
  New.Negated = Line.consume_front("!");
  New.FoldersOnly = Line.consume_back("/");
  New.NameOnly = !Line.contains('/');
  llvm::SmallVector<StringRef> Parts;
  Line.split(Parts, '/', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  New.Parts.assign(Parts.begin(), Parts.end());
  if (!Parts.empty())
    Patterns.push_back(std::move(New));
}

IgnoreRules::Ref IgnoreRules::extend(Ref Outer, StringRef Folder,
                                     const std::string &File) {
  if (!fs::is_regular_file(File))
    return Outer;
  const auto Buffer = llvm::MemoryBuffer::getFile(File);
  if (!Buffer)
    return Outer;
  auto Rules = std::make_shared<IgnoreRules>();
  Rules->Outer = std::move(Outer);
  Rules->Folder = Folder.rtrim('/');
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  for (StringRef Line : llvm::split(Text, '\n')) {
    Line.consume_back("\r");
    while (Line.ends_with(" ") && !Line.ends_with("\\ "))
      Line = Line.drop_back();
    if (!Line.starts_with("#"))
      Rules->add(Line);
  }
  return Rules;
}

bool isRepository(StringRef Folder) {
  return fs::exists(joinPath(Folder, ".git")) ||
         fs::exists(joinPath(Folder, ".hg"));
}

IgnoreRules::Ref IgnoreRules::above(StringRef Folder) {
  llvm::SmallVector<StringRef> Parents;
  while (!isRepository(Folder)) {
    Folder = path::parent_path(Folder);
    if (Folder.empty())
      return nullptr;
    Parents.push_back(Folder);
  }
  Ref Rules = extend(nullptr, Folder, joinPath(Folder, ".git/info/exclude"));
  for (const StringRef Parent : llvm::reverse(Parents))
    Rules = extend(Rules, Parent, joinPath(Parent, ".gitignore"));
  return Rules;
}

IgnoreRules::Ref IgnoreRules::exclusions(ArrayRef<std::string> Globs,
                                         StringRef WorkingFolder) {
  if (Globs.empty())
    return nullptr;
  std::string Home;
  for (const char C : WorkingFolder)
    Home += isSpecial(C) ? std::string{'\\', C} : std::string{C};
  auto Rules = std::make_shared<IgnoreRules>();
  for (const StringRef Glob : Globs) {
    if (Glob.starts_with("/"))
      Rules->add(Glob);
    if (Glob.starts_with("/") || Glob.starts_with("./") ||
        Glob.starts_with("../")) {
      llvm::SmallString<256> Anchored(joinPath(Home, Glob));
      path::remove_dots(Anchored, /*remove_dot_dot=*/true);
      Rules->add(Anchored);
    } else {
      Rules->add(Glob.rtrim('/').contains('/') ? "**/" + Glob.str()
                                               : Glob.str());
    }
  }
  return Rules;
}

bool IgnoreRules::matches(StringRef Path, bool IsFolder) const {
  llvm::SmallVector<StringRef, 16> Names;
  Path.substr(Folder.size() + 1).split(Names, '/');
  for (const Pattern &Rule : llvm::reverse(Patterns))
    if ((IsFolder || !Rule.FoldersOnly) &&
        (Rule.NameOnly ? matchesName(Rule.Parts.front(), Names.back())
                       : matchesNames(Rule.Parts, Names)))
      return !Rule.Negated;
  return Outer && Outer->matches(Path, IsFolder);
}

} // namespace cujit::audit
