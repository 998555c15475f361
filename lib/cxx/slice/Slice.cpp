#include "lib/cxx/slice/Slice.h"
#include "lib/cxx/Frontend.h"
#include "lib/cxx/slice/Seeds.h"
#include "lib/cxx/slice/Uses.h"
#include "clang/Basic/IdentifierTable.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include <array>
#include <set>

using clang::Token;
using llvm::ArrayRef;
namespace tok = clang::tok;

namespace cujit::cxx {

/// No body is parsed this far from a seed. An alias or a field is a step too.
static constexpr unsigned Far = MaxHelperDepth + 2;
/// Beyond this, the bodies in other files are parsed up to a number of tokens.
static constexpr unsigned NearSteps = 2;
static constexpr unsigned MostFarTokens = 2000;
/// The analysis enters no helper of more tokens.
static constexpr unsigned LargestHelper = 12000;
static constexpr unsigned Unreached = ~0U;

namespace {

class Slicer {
public:
  Slicer(ArrayRef<Token> Tokens, const Interest &Sought);

  void reachFromSeeds();
  Slice kept() const;

private:
  /// What a name is used as.
  enum Way : uint8_t { Free, Member, InStd, Object, Ways };
  struct Name {
    /// The pieces whose fate depends on it.
    llvm::SmallVector<unsigned, 1> Pieces;
    /// To its nearest use in each way.
    std::array<unsigned, Ways> Steps = {Unreached, Unreached, Unreached,
                                        Unreached};
    /// Of a class: its bases, and the class around it.
    llvm::SmallVector<Identifier, 0> Scopes;
    bool IsType = false;
    bool IsClass = false;
    bool IsAlias = false;
    /// Of a container, an iterator or an allocator, which the library may call.
    bool HasValueType = false;

    unsigned stepsToType() const {
      return std::min(
          {Steps[Free], Steps[InStd], IsType ? Unreached : Steps[Member]});
    }
  };
  struct Fate {
    /// It can matter only if one of these is in use.
    llvm::SmallVector<Identifier, 0> Types;
    unsigned Steps = Unreached;
    bool IsSeed = false;
    bool ParsesBody = false;
  };

  const Name &about(Identifier Word) const;
  ArrayRef<Token> headOf(const Piece &Each) const;
  void indexScopes(const Piece &Class);
  llvm::SmallVector<Identifier, 0> argumentTypes(const Piece &Each) const;
  void index(unsigned Index);
  bool comesWithClass(const Piece &Member) const;
  unsigned stepsTo(unsigned Index) const;
  unsigned stepsTo(ArrayRef<Identifier> Words, const Piece &Meant) const;
  unsigned stepsToFree(unsigned Index) const;
  unsigned stepsToConstructor(const Piece &Each) const;
  bool isMemberOf(Identifier Class, Identifier Word, unsigned Depth = 0) const;
  void use(const Piece &User, unsigned Begin, unsigned End, unsigned Steps);
  void use(Identifier Word, Way How, unsigned Steps);
  void keep(unsigned Index, unsigned Steps);
  bool wantsBody(unsigned Index);
  void visitMembers(unsigned Class);
  void visit(unsigned Index);

  ArrayRef<Token> Tokens;
  const Interest &Sought;
  std::vector<Piece> Pieces;
  std::vector<Fate> Fates;
  Seeds Found;
  llvm::DenseMap<Identifier, Name> Names;
  /// The nearest first, as steps and a piece.
  std::set<std::pair<unsigned, unsigned>> Waiting;
  unsigned FarTokens = 0;
  /// Each class with the name of each of its members.
  llvm::DenseSet<std::pair<Identifier, Identifier>> Members;
};

} // namespace

Slicer::Slicer(ArrayRef<Token> Tokens, const Interest &Sought)
    : Tokens(Tokens), Sought(Sought), Pieces(cutIntoPieces(Tokens)),
      Fates(Pieces.size()) {
  for (const Piece &Each : Pieces) {
    if (Each.Is == Piece::Class)
      Names[Each.Names.front()].IsClass = true;
    if (Each.Parent == Piece::None &&
        (Each.Is == Piece::Class || Each.Is == Piece::Type) &&
        !Each.IsSpecialisation)
      for (const Identifier Word : Each.Names) {
        Names[Word].IsType = true;
        Names[Word].IsAlias |= Each.IsAlias;
      }
  }
  for (unsigned Index = 0; Index < Pieces.size(); ++Index)
    index(Index);
}

const Slicer::Name &Slicer::about(Identifier Word) const {
  static const Name Undeclared;
  const auto Found = Names.find(Word);
  return Found == Names.end() ? Undeclared : Found->second;
}

ArrayRef<Token> Slicer::headOf(const Piece &Each) const {
  return Tokens.slice(
      Each.Begin, (Each.InnerBegin ? Each.InnerBegin : Each.End) - Each.Begin);
}

void Slicer::indexScopes(const Piece &Class) {
  Name &Own = Names[Class.Names.front()];
  if (Class.Parent != Piece::None)
    Own.Scopes.push_back(Pieces[Class.Parent].Names.front());
  for (const Token &Word : headOf(Class))
    if (const Identifier Base = identifierIn(Word);
        Base != Class.Names.front() &&
        (about(Base).IsType || about(Base).IsClass))
      Own.Scopes.push_back(Base);
}

/// The classes among the arguments of a specialisation or a function.
llvm::SmallVector<Identifier, 0>
Slicer::argumentTypes(const Piece &Each) const {
  const ArrayRef<Token> Before =
      headOf(Each).take_until([&](const Token &Word) {
        return Each.IsOperator ? Word.is(tok::kw_operator)
                               : identifierIn(Word) == Each.Names.front();
      });
  auto IsTemplateParameter = [&](Identifier Type) {
    return llvm::any_of(Before, [&](const Token &Word) {
      return identifierIn(Word) == Type &&
             (&Word)[1].isOneOf(tok::comma, tok::greater, tok::equal);
    });
  };
  llvm::SmallVector<Identifier, 0> Types;
  for (unsigned At = Each.Begin + Before.size() + 1;
       At < Each.Begin + headOf(Each).size() && Tokens[At].isNot(tok::colon);
       ++At)
    if (const Identifier Type = identifierIn(Tokens[At]);
        about(Type).IsType && !about(Type).IsAlias &&
        !IsTemplateParameter(Type) &&
        spellingOf(Tokens, At, Each.Is != Piece::Class) != Spelling::Declarator)
      Types.push_back(Type);
  return Types;
}

void Slicer::index(unsigned Index) {
  const Piece &Each = Pieces[Index];
  const bool IsMember = Each.Parent != Piece::None || about(Each.Owner).IsClass;
  if (Each.Is == Piece::Class)
    indexScopes(Each);
  if (Each.Parent != Piece::None)
    for (const Identifier Word : Each.Names) {
      const Identifier Class = Pieces[Each.Parent].Names.front();
      Members.insert({Class, Word});
      Names[Class].HasValueType |= Word->isStr("value_type");
    }
  // These are found through the classes of their arguments.
  auto &Types = Fates[Index].Types;
  if ((Each.Is == Piece::Class && Each.IsSpecialisation) ||
      (!IsMember &&
       (Each.IsOperator || llvm::any_of(Each.Names, isCustomisation))))
    Types = argumentTypes(Each);
  for (const Identifier Word :
       llvm::concat<const Identifier>(Each.Names, Types))
    Names[Word].Pieces.push_back(Index);
  if (IsMember && Each.Parent == Piece::None)
    Names[Each.Owner].Pieces.push_back(Index);
}

/// Whether a member stays though no code that is kept has its name.
bool Slicer::comesWithClass(const Piece &Member) const {
  // The precompiled templates may look for any name that they spell.
  const bool IsPrecompiled = llvm::any_of(
      Member.Names, [](Identifier Word) { return Word->isFromAST(); });
  if (Member.Parent == Piece::None)
    return Member.Is == Piece::Implicit ||
           llvm::any_of(Member.Names, isCustomisation);
  switch (Member.Is) {
  case Piece::Field:
    return !Pieces[Member.Parent].HidesLayout;
  case Piece::Function: {
    const bool MayOverride =
        Member.IsVirtual && Tokens[Member.Begin].isNot(tok::kw_virtual);
    return (IsPrecompiled && (MayOverride || Member.IsInStd ||
                              about(Member.Owner).HasValueType)) ||
           llvm::any_of(Member.Names, isCustomisation);
  }
  case Piece::Class:
  case Piece::Type:
  case Piece::Variable:
    return IsPrecompiled;
  default:
    return true;
  }
}

unsigned Slicer::stepsTo(ArrayRef<Identifier> Words, const Piece &Meant) const {
  const bool IsMember =
      Meant.Parent != Piece::None || about(Meant.Owner).IsClass;
  unsigned Steps = Unreached;
  for (const Identifier Word : Words) {
    const auto &To = about(Word).Steps;
    Steps = std::min(
        {Steps, IsMember ? To[Member] : To[Free],
         Meant.IsFriend ? To[Free] : Unreached,
         Meant.IsInStd || Meant.IsSpecialisation ? To[InStd] : Unreached});
  }
  return Steps;
}

unsigned Slicer::stepsToFree(unsigned Index) const {
  const Piece &Each = Pieces[Index];
  const unsigned ToName = stepsTo(Each.Names, Each);
  unsigned ToTypes = Fates[Index].Types.empty() ? 0 : Unreached;
  for (const Identifier Type : Fates[Index].Types)
    ToTypes = std::min(ToTypes, about(Type).stepsToType());
  const unsigned Unnamed = Fates[Index].Types.empty() ? Far : ToTypes;
  // Precompiled code may use a class, or a template, that is defined here.
  const bool IsPrecompiled =
      Each.Is == Piece::Class && Each.Names.front()->isFromAST();
  if (Each.Is == Piece::Class && Each.IsSpecialisation)
    return IsPrecompiled ? Unnamed : std::max(ToName, ToTypes);
  if (IsPrecompiled && Sought.IsSystem(Tokens[Each.End - 1]))
    return std::min(ToName, Far);
  if (Each.Is == Piece::Unnamed || Each.IsOperator ||
      (Each.Is == Piece::Function && llvm::any_of(Each.Names, isCustomisation)))
    return std::min(ToName, Unnamed);
  return ToName;
}

/// The parameters of constructors would lead to most of a project.
unsigned Slicer::stepsToConstructor(const Piece &Each) const {
  const bool NamesOtherType =
      llvm::any_of(headOf(Each), [&](const Token &Word) {
        return identifierIn(Word) != Each.Owner &&
               about(identifierIn(Word)).IsType;
      });
  return std::min(about(Each.Owner).Steps[Object],
                  NamesOtherType ? Unreached : Far);
}

/// As far as is known so far.
unsigned Slicer::stepsTo(unsigned Index) const {
  const Piece &Each = Pieces[Index];
  if (Each.Is == Piece::Assertion || Each.Is == Piece::Instantiation)
    return Unreached;
  const Name &Class = about(Each.Owner);
  if (Each.Parent == Piece::None && !Class.IsClass)
    return stepsToFree(Index);
  const unsigned ToClass = Each.Parent == Piece::None
                               ? Class.stepsToType()
                               : Fates[Each.Parent].Steps;
  if (ToClass == Unreached)
    return Unreached;
  // Precompiled code may make an object of any class that it spells.
  if (Each.isConstructor())
    return std::min(stepsToConstructor(Each),
                    Each.IsInStd && Each.Owner->isFromAST() ? Far : Unreached);
  return std::max(
      {ToClass, 1U, comesWithClass(Each) ? 0 : stepsTo(Each.Names, Each)});
}

void Slicer::keep(unsigned Index, unsigned Steps) {
  Fate &Own = Fates[Index];
  if (Steps == Unreached)
    return;
  Steps = Own.IsSeed ? 0 : std::min(Steps, Far);
  if (Steps >= Own.Steps)
    return;
  Waiting.erase({Own.Steps, Index});
  Own.Steps = Steps;
  Waiting.emplace(Steps, Index);
}

void Slicer::use(Identifier Word, Way How, unsigned Steps) {
  const auto Found = Names.find(Word);
  if (Found == Names.end() || Found->second.Steps[How] <= Steps)
    return;
  Found->second.Steps[How] = Steps;
  for (const unsigned Index : Found->second.Pieces)
    keep(Index, stepsTo(Index));
}

/// Whether \p Word alone, in a method of \p Class, may mean a member.
bool Slicer::isMemberOf(Identifier Class, Identifier Word,
                        unsigned Depth) const {
  static constexpr unsigned MostDepth = 6;
  const Name &Own = about(Class);
  return Depth > MostDepth || (Own.IsAlias && !Own.IsClass) ||
         Members.contains({Class, Word}) ||
         llvm::any_of(Own.Scopes, [&](Identifier Scope) {
           return isMemberOf(Scope, Word, Depth + 1);
         });
}

void Slicer::use(const Piece &User, unsigned Begin, unsigned End,
                 unsigned Steps) {
  Steps = std::min(Steps, Far);
  const bool InHead = Begin == User.Begin;
  const bool InSignature =
      InHead && (User.Is == Piece::Function || User.Is == Piece::Implicit);
  Identifier Class = User.Owner;
  if (User.Is == Piece::Class)
    Class = User.Names.front();
  else if (User.Parent != Piece::None)
    Class = Pieces[User.Parent].Names.front();
  // Nothing is known of a class that was not cut into its members.
  const bool SeesAnyMember = User.Is == Piece::Unnamed ||
                             (User.Is != Piece::Class &&
                              derivesClass(Tokens.slice(Begin, End - Begin)));
  for (unsigned At = Begin; At < End; ++At) {
    const Identifier Word = identifierIn(Tokens[At]);
    const Name &Used = about(Word);
    if (Used.Pieces.empty())
      continue;
    Spelling Is = spellingOf(Tokens, At, InSignature);
    // A lambda's return type looks like a member.
    if (Is == Spelling::AfterDot && Used.IsType &&
        Tokens[At - 2].is(tok::r_paren))
      Is = Spelling::AfterScope;
    if (Is == Spelling::Declarator)
      continue;
    if (Is == Spelling::AfterStd)
      use(Word, InStd, Steps);
    if (Is == Spelling::Plain || Is == Spelling::AfterScope)
      use(Word, Free, Steps);
    if (Is == Spelling::AfterDot || Is == Spelling::AfterScope ||
        (Is == Spelling::Plain && Used.Steps[Member] > Steps &&
         (SeesAnyMember || (Class && isMemberOf(Class, Word)))))
      use(Word, Member, Steps);
    // To declare a class or a constructor is not to make an object.
    if (Used.IsClass && Is != Spelling::AfterDot && mayMakeObject(Tokens, At) &&
        !(InHead && Word == Class &&
          (User.Is == Piece::Class || User.Is == Piece::Implicit)))
      use(Word, Object, Steps);
  }
}

/// Far from the seeds, spelling leads mostly to functions that are not called.
bool Slicer::wantsBody(unsigned Index) {
  const Piece &Each = Pieces[Index];
  const unsigned Steps = Fates[Index].Steps;
  const unsigned Size = Each.InnerEnd - Each.InnerBegin;
  if (const auto Doubt = llvm::lower_bound(Sought.Doubts, Each.InnerBegin);
      Doubt != Sought.Doubts.end() && *Doubt < Each.InnerEnd)
    return false;
  if (Each.NeedsBody || Steps == 0 || Fates[Index].ParsesBody)
    return true;
  const Token &Last = Tokens[Each.End - 1];
  if (Steps == Far || Each.IsDeviceCode || Size > LargestHelper ||
      Sought.IsSystem(Last))
    return false;
  if (Steps <= NearSteps || Sought.IsInCheckedFile(Last))
    return true;
  FarTokens += Size;
  return FarTokens <= MostFarTokens;
}

void Slicer::visitMembers(unsigned Class) {
  // A class with virtual functions must keep one, and best the destructor.
  unsigned Virtual = Piece::None;
  for (unsigned Member = Class + 1;
       Member < Pieces.size() && Pieces[Member].Begin < Pieces[Class].InnerEnd;
       ++Member) {
    if (Pieces[Member].Parent != Class)
      continue;
    keep(Member, stepsTo(Member));
    if (Tokens[Pieces[Member].Begin].is(tok::kw_virtual) &&
        (Virtual == Piece::None || Pieces[Member].IsDestructor))
      Virtual = Member;
  }
  if (Virtual != Piece::None)
    keep(Virtual, Far);
}

void Slicer::visit(unsigned Index) {
  const Piece &Each = Pieces[Index];
  const unsigned Steps = Fates[Index].Steps;
  if (Each.Is == Piece::Frame)
    return;
  if (Each.Parent != Piece::None &&
      (Steps == 0 || Fates[Each.Parent].Steps == Unreached))
    keep(Each.Parent, Steps + 1);
  use(Each, Each.Begin, Each.Begin + headOf(Each).size(), Steps + 1);
  // Its class must declare it.
  if (Each.isConstructor() && Each.Parent == Piece::None)
    use(Each.Owner, Object, Far);
  Fates[Index].ParsesBody = Each.hasBody() && wantsBody(Index);
  if (Fates[Index].ParsesBody)
    use(Each, Each.InnerBegin, Each.InnerEnd, Steps + 1);
  if (Each.Is == Piece::Class) {
    use(Each, Each.InnerEnd, Each.End, Steps + 1);
    visitMembers(Index);
  }
}

void Slicer::reachFromSeeds() {
  Found = findSeeds(Tokens, Pieces, Sought);
  if (Found.Starts.empty())
    return;
  for (const unsigned Index : Found.All)
    Fates[Index].IsSeed = Pieces[Index].hasBody();
  for (const unsigned Index : Found.Starts)
    keep(Index, 0);
  for (const auto &[Word, Entry] : Names)
    if (isUsedByLanguage(Word))
      for (const Way How : {Free, Member, Object})
        use(Word, How, Far);
  for (unsigned Index = 0; Index < Pieces.size(); ++Index)
    if (Pieces[Index].Parent == Piece::None)
      keep(Index, stepsTo(Index));
  while (!Waiting.empty())
    visit(Waiting.extract(Waiting.begin()).value().second);
}

Slice Slicer::kept() const {
  Slice Result;
  if (Found.Focused != Piece::None)
    Result.Focused = {Tokens[Pieces[Found.Focused].Begin].getLocation(),
                      Tokens[Pieces[Found.Focused].End - 1].getLocation()};
  Result.FocusedHasCallers = Found.FocusedHasCallers;
  unsigned From = 0;
  for (const auto &[Index, Each] : llvm::enumerate(Pieces)) {
    if (Each.Begin < From || Each.Is == Piece::Frame)
      continue;
    if (Fates[Index].Steps == Unreached) {
      llvm::append_range(Result.Tokens, Tokens.slice(From, Each.Begin - From));
      From = Each.End;
    } else if (Each.hasBody() && !Fates[Index].ParsesBody) {
      Result.SkippedBodies.insert(Tokens[Each.InnerBegin].getLocation());
    }
  }
  llvm::append_range(Result.Tokens, Tokens.drop_front(From));
  return Result;
}

Slice sliceOf(ArrayRef<Token> Tokens, const Interest &Sought) {
  Slicer Cut(Tokens.drop_back(), Sought);
  Cut.reachFromSeeds();
  Slice Result = Cut.kept();
  Result.Tokens.push_back(Tokens.back());
  return Result;
}

} // namespace cujit::cxx
