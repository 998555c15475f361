#include "lib/api/Recognizer.h"
#include "lib/api/Modules.h"
#include "lib/api/NameParts.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include <cstring>

using llvm::StringRef;
using llvm::support::endian::read32le;

namespace cujit::api {

static llvm::Expected<Wrapper> parseTarget(StringRef Entry, StringRef Text) {
  auto Fail = [&](const llvm::Twine &Why) {
    return llvm::createStringError("wrapper '" + Entry + "': " + Why);
  };
  auto [Name, Positions] = Text.split('(');
  Wrapper Result{findFunction(Name.trim()), {}};
  if (!Result.Target)
    return Fail("'" + Name.trim() + "' is not a known API function");
  if (!Text.contains('('))
    return Result;
  if (!Positions.consume_back(")"))
    return Fail("missing ')'");
  for (const StringRef Item : llvm::split(Positions, ',')) {
    unsigned Position = 0;
    if (Item.trim().getAsInteger(10, Position) || Position == 0)
      return Fail("'" + Item.trim() + "' is not a position counted from 1");
    Result.Positions.push_back(Position - 1);
  }
  if (Result.Positions.size() != Result.Target->Parameters.size())
    return Fail(Result.Target->Name + " takes " +
                llvm::Twine(Result.Target->Parameters.size()) + " arguments");
  return Result;
}

llvm::Expected<Recognizer> Recognizer::withWrappers(StringRef Option) {
  Recognizer Result;
  for (StringRef Entry : llvm::split(Option, ';')) {
    Entry = Entry.trim();
    if (Entry.empty())
      continue;
    auto [Name, Target] = Entry.split('=');
    if (Name.trim().empty() || Target.trim().empty())
      return llvm::createStringError("wrapper '" + Entry +
                                     "': expected name=apiFunction");
    llvm::Expected<Wrapper> Parsed = parseTarget(Entry, Target.trim());
    if (!Parsed)
      return Parsed.takeError();
    Result.Wrappers[Name.trim().ltrim(':').str()] = std::move(*Parsed);
  }
  return Result;
}

const Wrapper *Recognizer::findWrapper(StringRef QualifiedName) const {
  while (!Wrappers.empty() && !QualifiedName.empty()) {
    if (auto Found = Wrappers.find(QualifiedName); Found != Wrappers.end())
      return &Found->second;
    QualifiedName =
        QualifiedName.substr(QualifiedName.find_first_of(":.")).ltrim(":.");
  }
  return nullptr;
}

/// Calls \p Test on the rest of the text wherever "nv", "cu[DLM]", "cud.[DLR]",
/// "hip" or "Get" starts, as every name of interest does, until it returns
/// true. Most of an audit is spent here, so sixteen places are tried at once.
template <typename Predicate>
static bool anyStart(StringRef Text, Predicate Test) {
  using Block = char __attribute__((vector_size(16)));
  auto Load = [&](size_t At) {
    Block Bytes;
    std::memcpy(&Bytes, Text.data() + At, sizeof(Bytes));
    return Bytes;
  };
  size_t At = 0;
  for (; At + sizeof(Block) + 4 <= Text.size(); At += sizeof(Block)) {
    const Block A = Load(At);
    const Block B = Load(At + 1);
    const Block C = Load(At + 2);
    const Block E = Load(At + 4);
    const auto Starts =
        ((A == 'n') & (B == 'v')) |
        ((A == 'c') & (B == 'u') & (((C | 1) == 'M') | (C == 'D'))) |
        ((A == 'c') & (C == 'd') & ((E == 'L') | (E == 'D') | (E == 'R'))) |
        ((A == 'h') & (B == 'i') & (C == 'p')) |
        ((A == 'G') & (B == 'e') & (C == 't'));
    uint64_t Halves[2];
    std::memcpy(Halves, &Starts, sizeof(Halves));
    if ((Halves[0] | Halves[1]) == 0)
      continue;
    for (size_t Lane = 0; Lane < sizeof(Block); ++Lane)
      if (Starts[Lane] && Test(Text.substr(At + Lane)))
        return true;
  }
  for (; At < Text.size(); ++At)
    if (Test(Text.substr(At)))
      return true;
  return false;
}

static const Function *functionStarting(StringRef Text) {
  // Keyed by their first four letters, which most near misses lack.
  static const auto Names = [] {
    llvm::DenseMap<uint64_t, std::vector<const Function *>> ByStart;
    for (const Function &Entry : functions())
      if (Entry.Does != Action::Inspect && Entry.Does != Action::Configure)
        ByStart[read32le(Entry.Name.data())].push_back(&Entry);
    return ByStart;
  }();
  const auto Found =
      Text.size() < 4 ? Names.end() : Names.find(read32le(Text.data()));
  if (Found != Names.end())
    for (const Function *Entry : Found->second)
      if (Text.starts_with(Entry->Name))
        return Entry;
  return nullptr;
}

/// Whether the call at \p Rest may stand alone or be assigned, and is not
/// handed to a checker or returned.
static bool mayDropStatus(StringRef Text, StringRef Rest) {
  StringRef Before = Text.drop_back(Rest.size());
  while (!Before.empty() && (llvm::isAlnum(Before.back()) ||
                             StringRef("_.").contains(Before.back())))
    Before = Before.drop_back();
  const StringRef Line = Before.rtrim(" \t");
  Before = Before.rtrim();
  return Rest.drop_while(llvm::isAlnum).ltrim().starts_with("(") &&
         !Before.ends_with("(") && !Before.ends_with(",") &&
         (Line.empty() || !llvm::isAlnum(Line.back()) ||
          Line.ends_with("else"));
}

/// A version matters to a check only once it is taken apart.
static bool mayTestMinor(StringRef Text) {
  return Text.contains("% 10") || Text.contains("%10");
}

bool Recognizer::isMentionedIn(StringRef Text) const {
  const llvm::ArrayRef<LibraryInfo> Libraries = libraries();
  bool NamesModule = false;
  bool UsesKernel = false;
  bool UsesVersion = false;
  if (anyStart(Text, [&](StringRef Rest) {
        if (Rest.starts_with("nv"))
          for (const LibraryInfo &Lib : Libraries)
            NamesModule |=
                !Lib.SnakeModule.empty() && Rest.starts_with(Lib.SnakeModule);
        const Function *Named = functionStarting(Rest);
        if (!Named)
          return isNamePartAt(Text, Text.size() - Rest.size());
        if (Named->position(Role::VersionOut)) {
          UsesVersion = true;
          return false;
        }
        UsesKernel |= usesLoadedCode(*Named);
        return !usesLoadedCode(*Named) || mayDropStatus(Text, Rest);
      }))
    return true;
  // A checked lookup or launch is worth a parse only beside a kernel's source.
  if ((UsesKernel && Text.contains("__global__")) ||
      (UsesVersion && mayTestMinor(Text)))
    return true;
  if (NamesModule && Text.contains("bindings"))
    return true;
  return llvm::any_of(Wrappers, [&](const auto &Entry) {
    const StringRef Name = Entry.first;
    return Text.contains(Name.substr(Name.find_last_of(":.") + 1));
  });
}

} // namespace cujit::api
