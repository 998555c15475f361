#include "lib/cxx/slice/Seeds.h"
#include "lib/api/Hints.h"
#include "lib/cxx/Frontend.h"
#include "clang/Basic/IdentifierTable.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

using clang::Token;
using llvm::ArrayRef;
using llvm::StringRef;
namespace tok = clang::tok;

namespace cujit::cxx {
namespace {

class Seeder {
public:
  Seeder(ArrayRef<Token> Tokens, ArrayRef<Piece> Pieces,
         const Interest &Sought);

  void addNamingApi();
  void addWanted();
  /// Adds what uses the seeds so far.
  void addCallers();
  void addInstantiators();
  void addClassmates();
  /// Starts again from the seeds so far that pass \p Test.
  void restrictTo(llvm::function_ref<bool(unsigned)> Test);
  bool isChecked(unsigned Index) const;
  Seeds around(unsigned Focus);

  llvm::SetVector<unsigned> Found;
  /// The pieces that may store an API function in a pointer.
  llvm::SetVector<unsigned> Loaders;

private:
  enum class Meaning : uint8_t { Nothing, Api, Lookup };

  ArrayRef<Token> codeOf(const Piece &Each) const;
  bool runsCode(const Piece &Each) const;
  Meaning meaningOf(const Token &Word);
  void addLoader(unsigned Loader, size_t Index);
  bool isTemplated(const Piece &Each) const;
  bool usesCallee(const Piece &Each) const;
  void offer(const Piece &Seed);

  ArrayRef<Token> Tokens;
  ArrayRef<Piece> Pieces;
  const Interest &Sought;
  /// The pieces outside system headers that run code on the host.
  std::vector<unsigned> Active;
  llvm::DenseMap<Identifier, Meaning> Meanings;
  llvm::DenseSet<Identifier> Callees;
  size_t Offered = 0; ///< How many seeds have their names among the callees.
};

} // namespace

/// A function that only inspects or configures starts no analysis.
static bool standsForApi(StringRef Name, const api::Recognizer &Names) {
  if (const api::Function *Api = api::findFunction(Name))
    return Api->Does != api::Action::Inspect &&
           Api->Does != api::Action::Configure;
  return api::isNamedIn(Name) ||
         (Names.hasWrappers() && Names.isMentionedIn(Name));
}

Seeder::Seeder(ArrayRef<Token> Tokens, ArrayRef<Piece> Pieces,
               const Interest &Sought)
    : Tokens(Tokens), Pieces(Pieces), Sought(Sought) {
  for (const auto &[Index, Each] : llvm::enumerate(Pieces))
    if (Each.Is != Piece::Frame && Each.Is != Piece::Class &&
        Each.Is != Piece::Assertion && !Each.IsDeviceCode &&
        !Sought.IsSystem(Tokens[Each.End - 1]))
      Active.push_back(Index);
}

ArrayRef<Token> Seeder::codeOf(const Piece &Each) const {
  const unsigned Begin = Each.hasBody() ? Each.InnerBegin : Each.Begin;
  return Tokens.slice(Begin, Each.End - Begin);
}

Seeder::Meaning Seeder::meaningOf(const Token &Word) {
  // The text of a precompiled macro's literal is not at hand.
  if (Word.is(tok::string_literal) && Word.getLiteralData())
    return api::findFunction(
               StringRef(Word.getLiteralData(), Word.getLength()).trim('"'))
               ? Meaning::Api
               : Meaning::Nothing;
  const Identifier Name = identifierIn(Word);
  if (!Name)
    return Meaning::Nothing;
  const auto [Slot, IsNew] = Meanings.try_emplace(Name, Meaning::Nothing);
  if (IsNew && api::isLookupFunction(Name->getName()))
    Slot->second = Meaning::Lookup;
  else if (IsNew && standsForApi(Name->getName(), *Sought.Names))
    Slot->second = Meaning::Api;
  return Slot->second;
}

/// Counts as callees the pointers that the statement around \p Index may set,
/// as in `get = dlsym(library, "name")` or `load(&get, "name")`.
void Seeder::addLoader(unsigned Loader, size_t Index) {
  Loaders.insert(Loader);
  const ArrayRef<Token> Code = codeOf(Pieces[Loader]);
  constexpr size_t Reach = 40;
  size_t Start = Index;
  while (Start > 0 && Index - Start < Reach && Code[Start - 1].isNot(tok::semi))
    --Start;
  const ArrayRef<Token> Statement =
      Code.drop_front(Start).take_front(2 * Reach).take_until(
          [](const Token &Word) { return Word.is(tok::semi); });
  const bool Assigns = llvm::any_of(
      Statement, [](const Token &Word) { return Word.is(tok::equal); });
  for (const auto &[Word, Next] :
       llvm::zip(Statement, llvm::drop_begin(Statement)))
    if (identifierIn(Word) &&
        (Assigns ? Next.isOneOf(tok::equal, tok::l_square) ||
                       (Next.is(tok::r_paren) && (&Next)[1].is(tok::equal))
                 : Next.isOneOf(tok::comma, tok::r_paren, tok::l_paren)))
      Callees.insert(identifierIn(Word));
}

/// A name before `*`, `&` or `::` makes no object and calls nothing.
bool Seeder::usesCallee(const Piece &Each) const {
  const ArrayRef<Token> Code = codeOf(Each);
  return llvm::any_of(Code.drop_back(), [&](const Token &Word) {
    return Word.is(tok::identifier) && Callees.contains(identifierIn(Word)) &&
           !(&Word)[1].isOneOf(tok::star, tok::amp, tok::coloncolon);
  });
}

/// In a file that is meant to be included in a function, a call looks like the
/// declaration of a function without a type.
bool Seeder::runsCode(const Piece &Each) const {
  return Each.hasBody() || Each.HasInitialiser || Each.Is == Piece::Unnamed ||
         (Each.Is == Piece::Function &&
          (Tokens[Each.Begin].is(tok::l_paren) ||
           (Tokens[Each.Begin].isOneOf(tok::identifier, tok::kw_if) &&
            Tokens[Each.Begin + 1].is(tok::l_paren)) ||
           Tokens[Each.Begin].is(tok::kw_return)));
}

void Seeder::addNamingApi() {
  for (const unsigned Index : Active) {
    const Piece &Each = Pieces[Index];
    if (!runsCode(Each))
      continue;
    const ArrayRef<Token> Code = codeOf(Each);
    for (size_t At = 0; At + 1 < Code.size(); ++At) {
      const Meaning Is = meaningOf(Code[At]);
      if (Is == Meaning::Api)
        Found.insert(Index);
      if (Is == Meaning::Api && Code[At + 1].isNot(tok::l_paren))
        addLoader(Index, At);
    }
    if (!Each.hasBody() && Found.contains(Index))
      Callees.insert(Each.Names.begin(), Each.Names.end());
  }
  // A loop may take the names that it looks up from a table.
  for (const unsigned Index : Active) {
    const ArrayRef<Token> Code = codeOf(Pieces[Index]);
    for (size_t At = 0; At < Code.size() && !Callees.empty(); ++At)
      if (meaningOf(Code[At]) == Meaning::Lookup &&
          (Found.contains(Index) || usesCallee(Pieces[Index])))
        addLoader(Index, At);
  }
  // To call through such a pointer is to call the API.
  for (const unsigned Index : Active)
    if (!Callees.empty() && Pieces[Index].hasBody() &&
        usesCallee(Pieces[Index]))
      Found.insert(Index);
}

void Seeder::addWanted() {
  Callees.insert(Sought.Wanted.begin(), Sought.Wanted.end());
  for (const unsigned Index : Active)
    if (llvm::any_of(Pieces[Index].Names, [&](Identifier Name) {
          return llvm::is_contained(Sought.Wanted, Name);
        }))
      Found.insert(Index);
}

void Seeder::offer(const Piece &Seed) {
  if (Seed.Is == Piece::Field || Seed.IsOperator)
    Callees.insert(Seed.Owner);
  else if (!Seed.IsDestructor)
    Callees.insert(Seed.Names.begin(), Seed.Names.end());
}

void Seeder::addCallers() {
  for (; Offered < Found.size(); ++Offered)
    offer(Pieces[Found[Offered]]);
  // An alias comes before its uses, and is no step away.
  for (const unsigned Index : Active) {
    const Piece &Each = Pieces[Index];
    if (!usesCallee(Each))
      continue;
    if (Each.Is == Piece::Type)
      offer(Each);
    else if (Each.hasBody() ||
             (Each.Is != Piece::Implicit && Each.Is != Piece::Function))
      Found.insert(Index);
  }
}

bool Seeder::isTemplated(const Piece &Each) const {
  return Tokens[Each.Begin].is(tok::kw_template) ||
         (Each.Parent != Piece::None && isTemplated(Pieces[Each.Parent]));
}

/// A template has instances only through its uses, however far away they start.
void Seeder::addInstantiators() {
  static constexpr unsigned MostLevels = 8;
  for (unsigned Level = 0; Level < MostLevels; ++Level) {
    Callees.clear();
    for (; Offered < Found.size(); ++Offered)
      if (isTemplated(Pieces[Found[Offered]]))
        offer(Pieces[Found[Offered]]);
    if (!Callees.empty())
      addCallers();
  }
  Callees.clear();
  for (const unsigned Index : Found) {
    offer(Pieces[Index]);
    Callees.insert(Pieces[Index].Owner);
  }
  for (const unsigned Index : Active)
    if (Pieces[Index].Is == Piece::Instantiation && usesCallee(Pieces[Index]))
      Found.insert(Index);
}

/// The analysis follows an object from its constructor to its end, through each
/// method that has a field in common with a seed.
void Seeder::addClassmates() {
  llvm::DenseSet<Identifier> Classes;
  llvm::DenseSet<Identifier> Fields;
  for (const Piece &Each : Pieces) {
    if (Each.Is == Piece::Class)
      Classes.insert(Each.Names.front());
    if (Each.Is == Piece::Field)
      Fields.insert(Each.Names.begin(), Each.Names.end());
  }
  struct Life {
    llvm::DenseSet<Identifier> Fields;
    bool StartsWithSeed = false;
  };
  llvm::DenseMap<Identifier, Life> Lives;
  for (const unsigned Index : Found) {
    const Piece &Seed = Pieces[Index];
    if (!Classes.contains(Seed.Owner))
      continue;
    Life &Own = Lives[Seed.Owner];
    Own.StartsWithSeed |= Seed.isConstructor() || Seed.Is == Piece::Field;
    for (const Token &Word : codeOf(Seed))
      if (Fields.contains(identifierIn(Word)))
        Own.Fields.insert(identifierIn(Word));
  }
  for (const unsigned Index : Active) {
    const Piece &Method = Pieces[Index];
    const auto Own = Lives.find(Method.Owner);
    if (Own == Lives.end() || !Method.hasBody())
      continue;
    if (Own->second.StartsWithSeed || Method.Is == Piece::Implicit ||
        llvm::any_of(Method.Names,
                     [](Identifier Name) {
                       return api::hintsAlone(api::Hint::Closes,
                                              Name->getName());
                     }) ||
        llvm::any_of(codeOf(Method), [&](const Token &Word) {
          return Own->second.Fields.contains(identifierIn(Word));
        }))
      Found.insert(Index);
  }
}

/// A file may be included in the middle of a function.
bool Seeder::isChecked(unsigned Index) const {
  const Piece &Each = Pieces[Index];
  return llvm::any_of(Tokens.slice(Each.Begin, Each.End - Each.Begin),
                      [&](const Token &Word) {
                        return Word.isOneOf(tok::semi, tok::l_paren,
                                            tok::r_brace, tok::comma) &&
                               Sought.IsInCheckedFile(Word);
                      });
}

void Seeder::restrictTo(llvm::function_ref<bool(unsigned)> Test) {
  Found.remove_if([&](unsigned Index) { return !Test(Index); });
  Callees.clear();
  Offered = 0;
}

Seeds Seeder::around(unsigned Focus) {
  Seeds Result{{Found.begin(), Found.end()}, {}};
  const auto Function = llvm::find_if(Active, [&](unsigned Index) {
    const Piece &Each = Pieces[Index];
    return Each.hasBody() && Each.InnerBegin <= Focus && Focus < Each.InnerEnd;
  });
  if (Function == Active.end())
    return Result;
  Result.Focused = *Function;
  if (!Found.contains(*Function))
    return Result;
  Result.Starts = {*Function};
  llvm::append_range(Result.Starts, Loaders);
  Callees.clear();
  offer(Pieces[*Function]);
  Result.FocusedHasCallers = llvm::any_of(Active, [&](unsigned Index) {
    return Index != *Function && Pieces[Index].hasBody() &&
           usesCallee(Pieces[Index]);
  });
  return Result;
}

Seeds findSeeds(ArrayRef<Token> Tokens, ArrayRef<Piece> Pieces,
                const Interest &Sought) {
  auto AddCallers = [](Seeder &Finder) {
    Finder.addWanted();
    for (unsigned Level = 0; Level < MaxCallerDepth; ++Level)
      Finder.addCallers();
    Finder.addInstantiators();
  };
  Seeder All(Tokens, Pieces, Sought);
  All.addNamingApi();
  Seeder Starts = All;
  AddCallers(All);
  if (Sought.Focus)
    return All.around(*Sought.Focus);
  Starts.restrictTo([&](unsigned Index) { return All.isChecked(Index); });
  AddCallers(Starts);
  for (const unsigned Index : All.Found)
    if (All.isChecked(Index))
      Starts.Found.insert(Index);
  Starts.addClassmates();
  // Nothing leads from the use of a pointer to what sets it.
  if (!Starts.Found.empty())
    Starts.Found.insert(All.Loaders.begin(), All.Loaders.end());
  return {{All.Found.begin(), All.Found.end()},
          {Starts.Found.begin(), Starts.Found.end()}};
}

} // namespace cujit::cxx
