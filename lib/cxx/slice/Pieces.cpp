#include "lib/cxx/slice/Pieces.h"
#include "lib/cxx/slice/Layout.h"
#include "clang/Basic/IdentifierTable.h"
#include "llvm/ADT/STLExtras.h"

using clang::Token;
using llvm::ArrayRef;
namespace tok = clang::tok;

namespace cujit::cxx {

static constexpr unsigned MostNesting = 64;

/// For each token the index after it, or after its partner if it opens a
/// bracket. A brace ends the parentheses that were left open inside it.
static std::vector<unsigned> findEnds(ArrayRef<Token> Tokens) {
  std::vector<unsigned> Ends(Tokens.size() + 1, Tokens.size());
  std::vector<unsigned> Open;
  unsigned Braces = 0;
  for (unsigned At = 0; At < Tokens.size(); ++At) {
    Ends[At] = At + 1;
    const Token &Word = Tokens[At];
    if (Word.isOneOf(tok::l_brace, tok::l_paren, tok::l_square)) {
      Open.push_back(At);
      if (Word.is(tok::l_brace)) {
        Ends[At] = Tokens.size();
        ++Braces;
      }
    } else if (Word.is(tok::r_brace) && Braces > 0) {
      while (Tokens[Open.back()].isNot(tok::l_brace))
        Open.pop_back();
      Ends[Open.back()] = At + 1;
      Open.pop_back();
      --Braces;
    } else if (Word.isOneOf(tok::r_paren, tok::r_square) && !Open.empty() &&
               Tokens[Open.back()].is(Word.is(tok::r_paren) ? tok::l_paren
                                                            : tok::l_square)) {
      Ends[Open.back()] = At + 1;
      Open.pop_back();
    }
  }
  return Ends;
}

/// A keyword whose parentheses hold no parameters.
static bool takesOperand(const Token &Word) {
  return Word.isOneOf(tok::kw___attribute, tok::kw___declspec, tok::kw_alignas,
                      tok::kw__Alignas, tok::kw_decltype, tok::kw_typeof,
                      tok::kw_noexcept, tok::kw_throw, tok::kw_asm,
                      tok::kw_explicit, tok::kw_requires, tok::kw__Atomic,
                      tok::kw_sizeof);
}

namespace {

/// What has been read of one declaration.
struct Head {
  Piece Made;
  unsigned Angles = 0;
  unsigned ClassKey = Piece::None;
  Identifier ClassName = nullptr;
  bool HasParameters = false;
  bool HasBases = false;
  /// After the parameters: a trailing type, a constraint or initialisers.
  bool InTail = false;
  bool InInitialiser = false;
  unsigned MemberInitialisers = Piece::None;
  bool IsNoField = false;
  bool IsDeduced = false;
};

class Cutter {
public:
  explicit Cutter(ArrayRef<Token> Tokens)
      : Tokens(Tokens), Ends(findEnds(Tokens)) {}

  void scope(unsigned Begin, unsigned End, unsigned Parent, unsigned Depth);

  std::vector<Piece> Pieces;

private:
  const Token &at(unsigned Index) const {
    return Tokens[std::min<size_t>(Index, Tokens.size() - 1)];
  }
  unsigned add(Piece::Kind Is, unsigned Begin, unsigned End, unsigned Parent);
  unsigned declaration(unsigned Begin, unsigned End, unsigned Parent,
                       unsigned Depth);
  unsigned step(Head &H, unsigned At) const;
  unsigned keyword(Head &H, unsigned At) const;
  void name(Head &H, unsigned At) const;
  void parentheses(Head &H, unsigned At) const;
  Identifier qualifierOf(unsigned At) const;
  bool opensBody(const Head &H, unsigned At) const;
  unsigned function(Head &H, unsigned Brace);
  unsigned record(Head &H, unsigned Brace, unsigned End, unsigned Depth);
  unsigned finish(Head &H, unsigned End);
  void addNestedNames(const Piece &Member);

  ArrayRef<Token> Tokens;
  std::vector<unsigned> Ends;
  unsigned EndOfStd = 0;
};

} // namespace

unsigned Cutter::add(Piece::Kind Is, unsigned Begin, unsigned End,
                     unsigned Parent) {
  Piece &Added = Pieces.emplace_back();
  Added.Is = Is;
  Added.Begin = Begin;
  Added.Parent = Parent;
  return Added.End = End;
}

/// The `X` of `X::`, `X::~` or `X<T>::` before the token.
Identifier Cutter::qualifierOf(unsigned At) const {
  At -= At > 0 && at(At - 1).is(tok::tilde);
  if (At < 2 || at(At - 1).isNot(tok::coloncolon))
    return nullptr;
  --At;
  int Angles = 0;
  do {
    const Token &Word = at(--At);
    Angles += Word.is(tok::greater) + (2 * Word.is(tok::greatergreater)) -
              Word.is(tok::less);
  } while (At > 0 && at(At).isNot(tok::semi) &&
           (Angles > 0 || at(At).is(tok::less)));
  return identifierIn(at(At));
}

/// A name that a type or another name follows is itself a type or a macro.
void Cutter::name(Head &H, unsigned At) const {
  const Token &Next = at(At + 1);
  const Identifier Name = identifierIn(at(At));
  const bool InClassHead = H.ClassKey != Piece::None && !H.HasParameters;
  if (InClassHead && H.ClassName && Name->isStr("final"))
    return;
  if (InClassHead && Next.isNot(tok::coloncolon)) {
    H.ClassName = Name;
    H.Made.IsSpecialisation = Next.is(tok::less);
    H.Made.Names.push_back(Name);
  }
  bool IsDeclared =
      takesOperand(Next) ||
      Next.isOneOf(tok::l_paren, tok::semi, tok::comma, tok::equal,
                   tok::l_square, tok::l_brace, tok::colon);
  // The name of a specialisation has arguments, as a type's may.
  if (Next.is(tok::less) && at(H.Made.Begin).is(tok::kw_template)) {
    int Angles = 0;
    unsigned After = At + 1;
    do {
      Angles += at(After).is(tok::less) - at(After).is(tok::greater) -
                (2 * at(After).is(tok::greatergreater));
      After = Ends[After];
    } while (Angles > 0 && After < Tokens.size() &&
             !at(After).isOneOf(tok::semi, tok::l_brace));
    IsDeclared = at(After).isOneOf(tok::l_paren, tok::equal, tok::semi);
  }
  if (!IsDeclared)
    return;
  if (!llvm::is_contained(H.Made.Names, Name))
    H.Made.Names.push_back(Name);
  H.Made.IsDestructor |= At > 0 && at(At - 1).is(tok::tilde);
  if (const Identifier Scope = qualifierOf(At);
      Scope && H.Made.Parent == Piece::None)
    H.Made.Owner = Scope;
}

void Cutter::parentheses(Head &H, unsigned At) const {
  const unsigned After = Ends[At];
  if (At > H.Made.Begin && takesOperand(at(At - 1)))
    return;
  // As in `int (*name)(int)`.
  if (at(After).isOneOf(tok::l_paren, tok::l_square) &&
      at(After + 1).isNot(tok::l_square)) {
    for (const Token &Word : Tokens.slice(At, After - At))
      if (const Identifier Name = identifierIn(Word))
        H.Made.Names.push_back(Name);
    H.IsNoField |= llvm::none_of(Tokens.slice(At, After - At), [](auto &Word) {
      return Word.isOneOf(tok::star, tok::amp);
    });
    H.InTail = !H.IsNoField || at(After + 1).is(tok::eof);
    return;
  }
  // Before the name of a class, they belong to a macro that is not known.
  if (H.ClassKey == Piece::None || at(After).isNot(tok::identifier) ||
      !at(After + 1).isOneOf(tok::l_brace, tok::colon) ||
      identifierIn(at(After))->isStr("override"))
    H.HasParameters |= !H.HasBases;
}

unsigned Cutter::keyword(Head &H, unsigned At) const {
  Piece &Made = H.Made;
  switch (at(At).getKind()) {
  case tok::kw_class:
  case tok::kw_struct:
  case tok::kw_union:
  case tok::kw_enum:
    if (H.ClassKey == Piece::None && !H.HasParameters)
      H.ClassKey = At;
    break;
  case tok::kw_operator: {
    Made.IsOperator = true;
    if (Made.Parent == Piece::None)
      Made.Owner = qualifierOf(At);
    unsigned Open = At + 2;
    while (Open < Tokens.size() &&
           !at(Open).isOneOf(tok::l_paren, tok::semi, tok::r_brace))
      ++Open;
    H.HasParameters = true;
    return at(Open).is(tok::l_paren) ? Ends[Open] : Open;
  }
  case tok::kw___attribute: {
    auto Says = [&](llvm::StringRef Attribute) {
      const Identifier Name = identifierIn(at(At + 3));
      return Name && Name->getName() == Attribute;
    };
    // `__host__` may come first or last.
    const bool IsHost = llvm::any_of(
        Tokens.take_front(At + 4).drop_front(Made.Begin),
        [](const Token &Word) {
          return identifierIn(Word) && identifierIn(Word)->isStr("host");
        });
    Made.IsDeviceCode =
        !IsHost && (Made.IsDeviceCode || Says("device") || Says("global"));
    break;
  }
  case tok::kw_typedef:
  case tok::kw_using:
  case tok::kw_concept:
    H.Made.IsAlias = true;
    break;
  case tok::kw_friend:
    Made.IsFriend = true;
    [[fallthrough]];
  case tok::kw_static:
  case tok::kw_template:
    H.IsNoField = true;
    break;
  case tok::kw_virtual:
    Made.IsVirtual = true;
    break;
  case tok::kw_constexpr:
  case tok::kw_consteval:
    Made.NeedsBody = true;
    break;
  case tok::kw_auto:
    H.IsDeduced = true;
    break;
  case tok::kw_decltype:
    H.IsDeduced |= at(At + 2).is(tok::kw_auto);
    break;
  case tok::kw_requires:
    H.InTail |= H.HasParameters;
    // The braces of a requires-expression are no body.
    if (at(At - 1).isOneOf(tok::kw_requires, tok::ampamp, tok::pipepipe)) {
      const unsigned Brace =
          at(At + 1).is(tok::l_paren) ? Ends[At + 1] : At + 1;
      if (at(Brace).is(tok::l_brace))
        return Ends[Brace];
    }
    break;
  default:
    break;
  }
  return At + 1;
}

/// Reads one token, or one pair of brackets.
unsigned Cutter::step(Head &H, unsigned At) const {
  const Token &Word = at(At);
  if (H.InInitialiser) {
    // What follows a comma may be the next declarator.
    if (const Identifier Name = identifierIn(Word);
        Name && at(At - 1).isOneOf(tok::comma, tok::star) &&
        at(At + 1).isOneOf(tok::equal, tok::comma, tok::semi, tok::l_square) &&
        !H.Made.IsAlias)
      H.Made.Names.push_back(Name);
    return Ends[At];
  }
  if (Word.is(tok::less) && At > 0 &&
      at(At - 1).isOneOf(tok::identifier, tok::kw_template))
    ++H.Angles;
  if (H.Angles > 0) {
    H.Angles -= std::min(H.Angles, Word.is(tok::greater) +
                                       (2U * Word.is(tok::greatergreater)));
    return Ends[At];
  }
  switch (Word.getKind()) {
  case tok::identifier:
    H.Made.IsVirtual |=
        H.HasParameters && (identifierIn(Word)->isStr("override") ||
                            identifierIn(Word)->isStr("final"));
    if (!H.InTail && !H.HasBases &&
        !(H.HasParameters && at(At + 1).isNot(tok::l_paren) &&
          (H.Made.IsVirtual || H.Made.IsOperator)))
      name(H, At);
    break;
  case tok::l_paren:
    if (!H.InTail)
      parentheses(H, At);
    break;
  case tok::comma:
    H.InTail &= H.MemberInitialisers != Piece::None;
    break;
  case tok::equal:
    H.InInitialiser = true;
    H.Made.HasInitialiser = !H.Made.IsAlias;
    break;
  case tok::arrow:
    H.InTail = true;
    H.IsDeduced = false;
    break;
  case tok::kw_try:
  case tok::colon:
    H.HasBases |= H.ClassKey != Piece::None && !H.HasParameters;
    H.InTail |= H.HasParameters;
    if (H.HasParameters)
      H.MemberInitialisers = std::min(H.MemberInitialisers, At);
    break;
  default:
    if (Word.isAnnotation() || !Word.getIdentifierInfo())
      break;
    return keyword(H, At);
  }
  return Ends[At];
}

bool Cutter::opensBody(const Head &H, unsigned At) const {
  if (H.InInitialiser)
    return false;
  // A comparison among template arguments leaves an angle open.
  if (H.Angles > 0)
    return !at(Ends[At]).isOneOf(tok::greater, tok::greatergreater, tok::comma,
                                 tok::coloncolon, tok::l_paren, tok::period,
                                 tok::ampamp, tok::pipepipe, tok::semi);
  if (H.MemberInitialisers != Piece::None)
    return !at(At - 1).isOneOf(tok::identifier, tok::greater,
                               tok::greatergreater);
  return H.HasParameters || At == H.Made.Begin || at(At - 1).is(tok::r_paren);
}

unsigned Cutter::function(Head &H, unsigned Brace) {
  unsigned End = Ends[Brace];
  while (End + 1 < Tokens.size() && at(End).is(tok::kw_catch) &&
         at(Ends[End + 1]).is(tok::l_brace))
    End = Ends[Ends[End + 1]];
  if (Brace == H.Made.Begin) {
    // In old C, the declarations of the parameters come before the body.
    for (Piece &Earlier : llvm::reverse(Pieces)) {
      if (Earlier.Is != Piece::Variable && Earlier.Is != Piece::Function)
        break;
      if (std::exchange(Earlier.Is, Piece::Unnamed) == Piece::Function)
        break;
    }
  }
  H.HasParameters = true;
  H.Made.InnerBegin = std::min(Brace, H.MemberInitialisers);
  H.Made.InnerEnd = End;
  H.Made.NeedsBody |= H.IsDeduced || Brace == H.Made.Begin;
  return finish(H, End);
}

/// In C, what a member's type declares is declared outside its struct too.
void Cutter::addNestedNames(const Piece &Member) {
  unsigned Outer = Member.Parent;
  while (Pieces[Outer].Parent != Piece::None)
    Outer = Pieces[Outer].Parent;
  for (unsigned At = Member.Begin + 1; At < Member.End; ++At)
    if (const Identifier Name = identifierIn(at(At));
        Name && (at(At + 1).is(tok::l_brace) ||
                 (at(At - 1).isOneOf(tok::l_brace, tok::comma) &&
                  at(At + 1).isOneOf(tok::r_brace, tok::comma, tok::equal))))
      Pieces[Outer].Names.push_back(Name);
}

unsigned Cutter::record(Head &H, unsigned Brace, unsigned End, unsigned Depth) {
  const unsigned After = Ends[Brace];
  const bool IsEnum = at(H.ClassKey).is(tok::kw_enum);
  for (unsigned At = Brace + 1; IsEnum && At < After; At = Ends[At])
    if (const Identifier Name = identifierIn(at(At));
        Name && at(At - 1).isOneOf(tok::l_brace, tok::comma) &&
        !at(H.ClassKey + 1).isOneOf(tok::kw_class, tok::kw_struct))
      H.Made.Names.push_back(Name);

  const bool StartsPrivate = at(H.ClassKey).is(tok::kw_class);
  const size_t OwnNames = H.Made.Names.size();
  const Identifier Name = H.ClassName;
  const bool IsSpecialisation = H.Made.IsSpecialisation;
  H.HasBases = false;
  H.ClassKey = Piece::None;
  unsigned Last = After;
  while (Last < End && at(Last).isNot(tok::semi))
    Last = step(H, Last);
  const bool HoldsData = H.Made.Parent != Piece::None && !H.Made.IsAlias &&
                         !H.IsNoField &&
                         (H.Made.Names.size() > OwnNames || (!Name && !IsEnum));

  Piece &Made = H.Made;
  Made.End = std::min(Last + 1, End);
  Made.IsSpecialisation = IsSpecialisation;
  Made.Owner = nullptr;
  if (HoldsData || Made.Names.empty() || Depth > MostNesting ||
      at(After - 1).isNot(tok::r_brace))
    Made.Is = Piece::Unnamed;
  else
    Made.Is = IsEnum ? Piece::Type : Piece::Class;
  if (HoldsData)
    addNestedNames(Made);
  if (Made.Is != Piece::Class)
    return Pieces.emplace_back(std::move(Made)).End;

  // The members look to the first name for their class's.
  if (Name)
    std::iter_swap(Made.Names.begin(), llvm::find(Made.Names, Name));
  Made.InnerBegin = Brace + 1;
  Made.InnerEnd = After - 1;
  const unsigned Index = Pieces.size();
  Pieces.push_back(std::move(Made));
  scope(Brace + 1, After - 1, Index, Depth + 1);
  Pieces[Index].HidesLayout = hidesLayout(
      Tokens, ArrayRef(Pieces).drop_front(Index), Index, StartsPrivate);
  return Pieces[Index].End;
}

unsigned Cutter::finish(Head &H, unsigned End) {
  Piece &Made = H.Made;
  Made.End = End;
  const Token &First = at(Made.Begin + at(Made.Begin).is(tok::kw_extern));
  const bool IsFunction = H.HasParameters && !H.Made.IsAlias;
  // With an angle left open, any word may be the name.
  if (H.Angles > 0)
    for (const Token &Word : Tokens.slice(
             Made.Begin, (Made.hasBody() ? Made.InnerBegin : End) - Made.Begin))
      if (const Identifier Name = identifierIn(Word))
        Made.Names.push_back(Name);
  Made.NeedsBody |= H.Angles > 0;

  if (First.isOneOf(tok::kw_static_assert, tok::kw__Static_assert))
    Made.Is = Piece::Assertion;
  else if (First.is(tok::kw_template) && (&First)[1].isNot(tok::less))
    Made.Is = Piece::Instantiation;
  else if (Made.IsOperator ||
           (IsFunction && llvm::is_contained(Made.Names, Made.Owner)))
    Made.Is = Piece::Implicit;
  else if (Made.Names.empty() ||
           (First.is(tok::kw_using) &&
            (&First)[1].isOneOf(tok::kw_namespace, tok::kw_enum)))
    Made.Is = Piece::Unnamed;
  else if (IsFunction)
    Made.Is = Piece::Function;
  else if (H.Made.IsAlias || (H.ClassName && Made.Names.size() == 1 &&
                              at(H.ClassKey + 2).is(tok::semi)))
    Made.Is = Piece::Type;
  else
    Made.Is = Made.Parent == Piece::None || H.IsNoField ? Piece::Variable
                                                        : Piece::Field;
  Pieces.push_back(std::move(Made));
  return End;
}

unsigned Cutter::declaration(unsigned Begin, unsigned End, unsigned Parent,
                             unsigned Depth) {
  Head H;
  H.Made.Begin = Begin;
  H.Made.Parent = Parent;
  H.Made.IsInStd = Begin < EndOfStd;
  if (Parent != Piece::None)
    H.Made.Owner = Pieces[Parent].Names.front();
  bool IsNamespace = false;
  for (unsigned At = Begin; At < End; At = step(H, At)) {
    const Token &Word = at(At);
    IsNamespace |= Word.is(tok::kw_namespace);
    if (Word.is(tok::semi))
      return IsNamespace || At == Begin
                 ? add(Piece::Frame, Begin, At + 1, Parent)
                 : finish(H, At + 1);
    if (Word.isOneOf(tok::kw_public, tok::kw_protected, tok::kw_private) &&
        at(At + 1).is(tok::colon))
      return add(At == Begin ? Piece::Frame : Piece::Unnamed, Begin, At + 2,
                 Parent);
    // The end of a namespace is a piece like any other.
    if (At == Begin && (Word.is(tok::r_brace) || Word.isAnnotation()))
      return add(Piece::Frame, Begin, At + 1, Parent);
    if (Word.is(tok::r_brace))
      return add(Piece::Unnamed, Begin, At, Parent);
    if (Word.isNot(tok::l_brace))
      continue;
    if (IsNamespace &&
        llvm::any_of(Tokens.slice(Begin, At - Begin), [](const Token &Each) {
          return identifierIn(Each) && identifierIn(Each)->isStr("std");
        }))
      EndOfStd = std::max(EndOfStd, Ends[At]);
    if (IsNamespace || (At >= Begin + 2 && at(At - 2).is(tok::kw_extern) &&
                        at(At - 1).is(tok::string_literal)))
      return add(Piece::Frame, Begin, At + 1, Parent);
    if (H.ClassKey != Piece::None && !H.HasParameters && !H.InInitialiser &&
        (H.Angles == 0 || at(Ends[At]).is(tok::semi)))
      return record(H, At, End, Depth);
    if (opensBody(H, At))
      return function(H, At);
    H.Made.HasInitialiser |= !H.HasParameters;
  }
  return add(Piece::Unnamed, Begin, End, Parent);
}

void Cutter::scope(unsigned Begin, unsigned End, unsigned Parent,
                   unsigned Depth) {
  while (Begin < End)
    Begin = declaration(Begin, End, Parent, Depth);
}

std::vector<Piece> cutIntoPieces(ArrayRef<Token> Tokens) {
  Cutter Whole(Tokens);
  Whole.scope(0, Tokens.size(), Piece::None, 0);
  return std::move(Whole.Pieces);
}

} // namespace cujit::cxx
