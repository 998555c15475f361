// Replaces a local array with a vector in C++, or with heap memory in C.
#include "lib/fix/Sizes.h"
#include "lib/fix/Variables.h"
#include "lib/fix/rewrites/Rewrites.h"
#include "llvm/ADT/DenseSet.h"

namespace cujit::fix {

namespace {
struct Replacement {
  Editor &E;
  const ResizeBuffer &R;
  const Node &Array;
  const Node &Call;
  std::vector<Use> Uses;
  bool IsSeen;

  /// The new length, for lines before \p Place.
  std::optional<std::string> lengthAt(const Node &Place, Lines &Added) const;
  bool isUsedOnlyFrom(const Node &Place) const;
  bool becomeVector() const;
  bool freeBefore(const Node &Exit) const;
  bool becomeHeap() const;
};
} // namespace

std::optional<std::string> Replacement::lengthAt(const Node &Place,
                                                 Lines &Added) const {
  auto Size = obtainSize(E, R.Fetch, Place, Added);
  if (!Size)
    return std::nullopt;
  *Size += needsSpareByte(E, R.Fetch, IsSeen) ? " + 1" : "";
  // The bound stays as the least length where it may matter, or has other uses.
  const Node *Bound = Array.part(Node::Part::Condition);
  if (!IsSeen &&
      (!Bound || E.attempt([&] { return removeUnusedAfter(E, *Bound); })))
    return Size;
  const std::string Old = Bound && Bound->Children.empty()
                              ? Bound->text().str()
                              : "(" + Bound->text().str() + ")";
  if (E.Code.edition() == Edition::C ||
      (Bound->Identity && !declarationOf(*Bound)))
    return *Size + " > " + Old + " ? " + *Size + " : " + Old;
  include(E, "algorithm", Array);
  return "std::max<size_t>(" + *Size + ", " + Bound->text().str() + ")";
}

/// Whether a variable that starts at \p Place serves every use, and no pointer
/// to it outlives its block.
bool Replacement::isUsedOnlyFrom(const Node &Place) const {
  for (const Use &U : Uses) {
    const Node *Own = U.Mention->ancestorIn(*Place.Parent);
    if (!Own || Own->Begin < Place.Begin ||
        (U.mayKeep() && Place.Parent != Array.Parent->Parent))
      return E.refuse(quoted(*U.By) +
                      " needs the array where its size is not known");
  }
  // A loop would otherwise lose what one round leaves for the next.
  return Place.Parent->loop() == Array.loop() ||
         E.refuse("the array is declared outside the loop that fills it");
}

bool Replacement::becomeVector() const {
  const Node &Declaration = *Array.Parent;
  include(E, "vector", Array);
  auto Declared = [&](const std::string &Length) {
    return "std::vector<char> " + Array.Name + "(" + Length + ");";
  };
  const bool Stays = E.attempt([&] {
    Lines Added;
    const auto Length =
        Declaration.Children.size() == 1 && canDeclareAt(E, Declaration)
            ? lengthAt(Declaration, Added)
            : std::nullopt;
    return Length && E.insertBefore(Declaration, Added) &&
           E.replace(Declaration, Declared(*Length));
  });
  if (!Stays) {
    const Node &Place = *Call.statement();
    Lines Added;
    const auto Length = canDeclareAt(E, Place) && isUsedOnlyFrom(Place)
                            ? lengthAt(Place, Added)
                            : std::nullopt;
    if (!Length)
      return false;
    Added.push_back(Declared(*Length));
    if (!removeVariable(E, Array) || !E.insertBefore(Place, Added))
      return false;
  }
  llvm::SmallDenseSet<unsigned> Done;
  return Array.Holds == Type::StdArray ||
         llvm::all_of(mentionsOf(Array), [&](const Node *Each) {
           return Each->Parent->Is == Node::Index ||
                  !Done.insert(Each->Begin).second ||
                  (Each->FromMacro
                       ? E.refuse("a macro names '" + Array.Name + "'")
                       : E.surround(*Each, "", ".data()"));
         });
}

bool Replacement::freeBefore(const Node &Exit) const {
  const std::string Free = "free(" + Array.Name + ");";
  const Node *Value = Exit.child(0);
  // Once other code has a pointer, any read of memory may be of the buffer.
  const bool MayRead =
      Value && llvm::any_of(Uses, [](const Use &U) { return U.mayKeep(); }) &&
      Value->find([](const Node &N) {
        return N.Is == Node::Call || N.Is == Node::Index ||
               N.Is == Node::Member || (N.Is == Node::Unary && N.Name == "*");
      });
  if (!Value || (!Value->mentions(Array) && isPure(*Value) && !MayRead &&
                 llvm::none_of(Uses, [&](const Use &U) {
                   return Exit.contains(*U.Mention);
                 })))
    return E.insertBefore(Exit, {Free});
  const llvm::StringRef Type = Exit.function()->TypeName;
  if (Type.empty() || Value->text().contains('\n') || Value->FromMacro)
    return E.refuse(quoted(Exit) + " needs the buffer after it would be freed");
  const std::string Result = E.freshName(*Exit.function(), "result");
  const Range Whole{static_cast<unsigned>(E.file().Text.find_first_not_of(
                        " \t", Exit.Begin + llvm::StringRef("return").size())),
                    Exit.End - 1};
  Lines Added;
  if (!declare(E, Exit, Type + (Type.ends_with("*") ? "" : " ") + Result,
               E.file().Text.slice(Whole.Begin, Whole.End), Added))
    return false;
  Added.push_back(Free);
  return E.replace(Whole, Result) && E.insertBefore(Exit, Added);
}

bool Replacement::becomeHeap() const {
  const Node &Place = *Call.statement();
  if (Place.Parent->Is != Node::Block)
    return E.refuse("the array is also used where nothing is fetched");
  if (!isUsedOnlyFrom(Place))
    return false;
  const Node *Last = &Place;
  for (const Use &U : Uses) {
    // Memory that other code may keep lives as long as the array did.
    const Node *Own = U.mayKeep() ? Place.Parent->Children.back()
                                  : U.Mention->ancestorIn(*Place.Parent);
    Last = Own->Begin > Last->Begin ? Own : Last;
  }
  const bool Splits = declaresFirst(E);
  if (Splits && Place.Is == Node::Declaration)
    return E.refuse("C89 has no place for a query before " + quoted(Place));
  include(E, "stdlib.h", Array);
  Lines Added;
  const bool IsAlone = Array.Parent->Children.size() == 1;
  const bool Stays =
      Splits ||
      (IsAlone && !E.endsLine({Array.Parent->End, Array.Parent->End}));
  const unsigned Name = Array.Begin + Array.text().rfind(Array.Name + "[");
  if (Stays ? Name < Array.Begin ||
                  !E.replace(Range{Name, Array.End}, "*" + Array.Name)
            : !removeVariable(E, Array))
    return false;
  const auto Length = lengthAt(Place, Added);
  if (!Length)
    return false;
  // C++ may include a header, and needs the cast.
  Added.push_back((Stays ? "" : "char *") + Array.Name + " = " +
                  (E.isHeader() ? "(char *)" : "") + "calloc(" + *Length +
                  ", 1);");
  Added.push_back("if (!" + Array.Name + ")");
  Added.push_back(E.indentStep(Place) + "abort();");
  if (!E.insertBefore(Place, Added))
    return false;

  for (const Node *Each = &Place; Each != Last->next(); Each = Each->next())
    for (const Node *Exit : Each->findAll([&](const Node &N) {
           const Node *Inner = N.enclosing(Node::Loop);
           if (N.Name == "break" && (!Inner || !Each->contains(*Inner)))
             Inner = N.enclosing(Node::Switch);
           return N.Is == Node::Return || N.Is == Node::Hidden ||
                  (N.Is == Node::Label && !N.Name.empty()) ||
                  (N.Is == Node::Jump &&
                   (!isOneOf(N.Name, {"break", "continue"}) || !Inner ||
                    !Each->contains(*Inner)));
         })) {
      if (Exit->Is != Node::Return || Exit->FromMacro)
        return E.refuse(quoted(*Exit) + " may leave without freeing a buffer");
      if (!freeBefore(*Exit))
        return false;
    }
  return !E.flow(Call).completes(*Last) ||
         E.insertAfter(*Last, {"free(" + Array.Name + ");"});
}

static bool isCleared(const Node *Initial) {
  return !Initial || Initial->Plays == Node::Part::Condition ||
         literalText(Initial) == "" || isNumber(Initial, 0) ||
         ((Initial->Is == Node::List || Initial->Is == Node::Construct) &&
          llvm::all_of(Initial->Children, isCleared));
}

bool replaceArray(Editor &E, const ResizeBuffer &R, const Node &Array) {
  E.Done = Kind::ReplaceArray;
  const llvm::StringRef Written = Array.Parent->text();
  if (!Array.IsLocal || Array.FromMacro ||
      Array.Parent->Parent->Is != Node::Block ||
      !Array.part(Node::Part::Condition) ||
      !(Written.starts_with("char ") ||
        Written.starts_with("std::array<char,")))
    return E.refuse("'" + Array.Name + "' is not a plain local array of char");
  if (!llvm::all_of(Array.Children, isCleared))
    return E.refuse("'" + Array.Name + "' starts with text of its own");
  // Anything else sees the array's type, as sizeof and a reference do.
  for (const Node *Each : mentionsOf(Array)) {
    const Node *Method = methodCallOn(*Each);
    if (Each->function() != Array.function() ||
        (!Each->Decays && Each->Parent->Is != Node::Index &&
         !(Method && modelOf(*Method))))
      return E.refuse(quoted(*Each->Parent) + " needs '" + Array.Name +
                      "' to be an array");
  }
  const std::vector<Use> Uses = usesOf(E.Code, Array);
  const Replacement Work{
      E,     R,
      Array, *E.at(R.Fetch.Call, Node::Call),
      Uses,  findUseOfLength(E, Uses, R.Fetch, R.Zeroed) != nullptr};
  return E.Code.edition() == Edition::C ? Work.becomeHeap()
                                        : Work.becomeVector();
}

} // namespace cujit::fix
