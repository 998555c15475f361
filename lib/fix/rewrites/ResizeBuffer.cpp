// Gives a buffer the queried size, or at least that where its length may show.
#include "lib/fix/Sizes.h"
#include "lib/fix/Skipping.h"
#include "lib/fix/Variables.h"
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

static bool setLength(Editor &E, const Node &Length, const std::string &Size) {
  const bool IsFactor = Length.Parent->Is == Node::Binary &&
                        !E.lineBefore(Length.Begin).rtrim().ends_with("(");
  return E.replace(Length, IsFactor && llvm::StringRef(Size).contains(' ')
                               ? "(" + Size + ")"
                               : Size) &&
         removeUnusedAfter(E, Length);
}

static bool isContainer(const Editor &E, const Node &Buffer) {
  return Buffer.Holds == Type::Vector || Buffer.Holds == Type::String ||
         (E.isPython() && Buffer.Holds == Type::Unknown);
}

/// The allocation is a constant short of the size. A container that left out
/// the terminator on purpose drops it again.
static bool lengthen(Editor &E, const ResizeBuffer &R, const Node &Length,
                     const Node &Buffer, int64_t Excess) {
  const Node &Call = *E.at(R.Fetch.Call, Node::Call);
  const QueriedSize Size(E, R.Fetch.Query);
  const api::Output &Output = *R.Fetch.Api->Fetches;
  if (Output.isLog() && Output.EmptySize == 0)
    return false;
  if (Length.Is == Node::Binary && Size.excessOf(*Length.child(0)) == 0 &&
      !Length.FromMacro && !Length.text().starts_with("(")) {
    if (!E.replace(Range{Length.child(0)->End, Length.End}, ""))
      return false;
  } else if (const auto Whole = Size.at(Length);
             !Whole || !setLength(E, Length, *Whole)) {
    return false;
  }
  const std::vector<Use> Uses = usesOf(E.Code, Buffer);
  const Use *Sees = findUseOfLength(E, Uses, R.Fetch, R.Zeroed);
  if (!Sees || !isContainer(E, Buffer))
    return true;
  const Node &Checked = *lastStatusTest(E, Call);
  const Node &Allocation = *Length.statement();
  const Flow &Paths = E.flow(Call);
  // No one may see the length between the allocation and the statement added.
  const bool Restores =
      Excess == -1 && Output.Terminated &&
      Checked.Parent == Allocation.Parent &&
      Call.Binding != ir::Convention::Foreign &&
      Call.Binding != ir::Convention::MaybeChecked &&
      E.Code.edition() != Edition::Cython && Paths.completes(Checked) &&
      llvm::none_of(Uses, [&](const Use &U) {
        return findUseOfLength(E, U, R.Fetch, R.Zeroed) &&
               (U.Mention->function() != Call.function() ||
                Paths.reaches(Allocation, *U.Mention, &Checked));
      });
  if (!Restores)
    return E.refuse(quoted(*Sees->By) + " may count on the buffer's length");
  return E.insertAfter(Checked, {E.Speaks.dropLast(Buffer.Is == Node::Variable
                                                       ? Buffer.Name
                                                       : Buffer.text())});
}

/// Where C89 has the allocation among the declarations, it moves below them.
static bool allocateAfterDeclarations(Editor &E, const ResizeBuffer &R,
                                      const Node &Allocation,
                                      const Node &Buffer, bool IsSeen) {
  const Node &Length = *lengthOperand(Allocation);
  const Node &Value = *Allocation.withCasts();
  const Node *Place = Allocation.statement();
  for (; Place && Place->Is == Node::Declaration; Place = Place->next())
    if (Place->find([&](const Node &N) {
          return N.Begin >= Buffer.End &&
                 (N.Identity == Buffer.Identity || N.Is == Node::Call);
        }))
      return E.refuse("C89 has no place for a query before " + quoted(*Place));
  Lines Added;
  auto Size = Place ? obtainSize(E, R.Fetch, *Place, Added) : std::nullopt;
  if (!Size || Buffer.IsConst || Value.FromMacro || !Length.Constant)
    return false;
  *Size += needsSpareByte(E, R.Fetch, IsSeen) ? " + 1" : "";
  const std::string Old = Length.text().str();
  if (IsSeen)
    *Size += " > " + Old + " ? " + *Size + " : " + Old;
  const llvm::StringRef Text = E.file().Text;
  Added.push_back(Buffer.Name + " = " +
                  Text.slice(Value.Begin, Length.Begin).str() + *Size +
                  Text.slice(Length.End, Value.End).str() + ";");
  const auto NameEnd = static_cast<unsigned>(
      Text.take_front(Value.Begin).rtrim(" \t\r\n=").size());
  E.Changes.insert(E.Changes.begin(), {{NameEnd, Value.End}, ""});
  return E.insertBefore(*Place, Added) &&
         (IsSeen || removeUnusedAfter(E, Length));
}

static bool resizeAllocation(Editor &E, const ResizeBuffer &R,
                             const Node &Allocation, const Node &Buffer) {
  const Node *Length = lengthOperand(Allocation);
  if (!Length || Allocation.FromMacro)
    return E.refuse("the length in " + quoted(Allocation) + " is not plain");
  const QueriedSize Known(E, R.Fetch.Query);
  if (const auto Excess = Known.excessOf(*Length); Excess && *Excess < 0)
    return lengthen(E, R, *Length, Buffer, *Excess);

  // A length that never exceeded the size was the size whenever it served.
  const std::vector<Use> Uses = usesOf(E.Code, Buffer);
  const bool IsSeen = findUseOfLength(E, Uses, R.Fetch, R.Zeroed);
  const bool Exact = isPure(*Length) && (!IsSeen || Known.bounds(*Length));
  const Node &Statement = *Allocation.statement();
  const api::Output &Output = *R.Fetch.Api->Fetches;
  if (Statement.Is == Node::Declaration && declaresFirst(E) &&
      !Known.at(Statement) && Output.Terminated)
    return allocateAfterDeclarations(E, R, Allocation, Buffer, IsSeen);

  Lines Added;
  const auto Size = obtainSize(E, R.Fetch, Statement, Added);
  if (!Size || !E.insertBefore(Statement, Added))
    return false;
  const std::string Room =
      *Size + (needsSpareByte(E, R.Fetch, IsSeen) ? " + 1" : "");
  if (!(Exact && E.attempt([&] { return setLength(E, *Length, Room); })) &&
      !E.Speaks.raiseTo(E, *Length, Room))
    return false;
  // hiprtc writes no terminator, so the spare byte must start as one.
  return !Output.isLog() || Output.Terminated || clearAllocation(E, Allocation);
}

/// A container that is sized too early is sized again where it is filled.
static bool resizeAtFetch(Editor &E, const ResizeBuffer &R, const Node &Call) {
  const Node *Buffer = variableBehind(E.at(R.Fetch.Destination));
  if (!Buffer || !isPure(*Buffer) ||
      (Buffer->Holds != Type::Vector && Buffer->Holds != Type::String))
    return false;
  const std::vector<Use> Uses = usesOf(E.Code, *Buffer);
  const bool IsSeen = findUseOfLength(E, Uses, R.Fetch, R.Zeroed);
  // Growing moves the storage, but only where the fetch overflowed it.
  const bool MayShrink = !IsSeen && llvm::all_of(Uses, [&](const Use &U) {
    return U.Mention->Identity == Buffer->Identity &&
           (U.How == Use::Sizing || U.How == Use::Fill ||
            E.flow(Call).dominates(Call, *U.Mention));
  });
  const Node &Statement = *Call.statement();
  Lines Added;
  auto Size = obtainSize(E, R.Fetch, Statement, Added);
  if (!Size)
    return false;
  *Size += needsSpareByte(E, R.Fetch, !MayShrink) ? " + 1" : "";
  const std::string Name = Buffer->text().str();
  if (!MayShrink)
    Added.push_back(E.Speaks.ifHead(Name + ".size() < " + *Size) +
                    (E.isPython() ? ":" : ""));
  Added.push_back((MayShrink ? "" : E.indentStep(Statement)) +
                  E.Speaks.statement(Name + ".resize(" + *Size + ")"));
  return E.insertBefore(Statement, Added);
}

/// A Python buffer that is made too early, and not used, is made at the fetch.
static bool moveToFetch(Editor &E, const ResizeBuffer &R,
                        const Node &Allocation, const Node &Buffer) {
  const Node &Call = *E.at(R.Fetch.Call, Node::Call);
  const Node &Old = *Allocation.statement();
  const Node &Place = *Call.statement();
  const Node *Length = lengthOperand(Allocation);
  const std::vector<Use> Uses = usesOf(E.Code, Buffer);
  if (!E.isPython() || !Length || !isPure(*Length) ||
      Old.child(0) != Buffer.Parent || Old.text().contains('\n') ||
      !E.startsLine(Old) || Call.loop() != Old.loop() ||
      llvm::any_of(Uses, [&](const Use &U) {
        return U.Mention != &Buffer && !Call.contains(*U.Mention) &&
               !E.flow(Call).dominates(Call, *U.Mention);
      }))
    return false;
  const bool IsSeen = findUseOfLength(E, Uses, R.Fetch, R.Zeroed);
  Lines Added;
  auto Size = obtainSize(E, R.Fetch, Place, Added);
  if (!Size || (IsSeen && (!Length->Constant || !meansBuiltin(E, "max", Call))))
    return false;
  *Size += needsSpareByte(E, R.Fetch, IsSeen) ? " + 1" : "";
  if (IsSeen || Length->Parent->Is == Node::Binary)
    *Size = IsSeen ? "max(" + *Size + ", " + Length->text().str() + ")"
                   : "(" + *Size + ")";
  const llvm::StringRef Text = E.file().Text;
  Added.push_back(Text.slice(Old.Begin, Length->Begin).str() + *Size +
                  Text.slice(Length->End, Old.End).str());
  return E.remove(Old) && E.insertBefore(Place, Added);
}

/// Where another output's size says how much of the filled buffer to use.
static const Node *wrongCountOf(Editor &E, const ResizeBuffer &R,
                                const Node &Buffer) {
  const Node &Call = *E.at(R.Fetch.Call, Node::Call);
  const Node *Size = R.WrongQuery.isValid()
                         ? QueriedSize(E, R.WrongQuery).variable()
                         : nullptr;
  if (!Size)
    return nullptr;
  for (const Node *Each : mentionsOf(*Size))
    if (!isDefinition(*Each) &&
        E.flow(Call).reaches(Call, *Each, definitionsOf(*Size)) &&
        (Each->enclosing(Node::Hidden) || !Each->statement() ||
         Each->statement()->mentions(Buffer) || !Each->enclosing(Node::Call)))
      return Each;
  return nullptr;
}

bool spell(Editor &E, const ResizeBuffer &R) {
  const Node *Call = E.call(R.Fetch.Call);
  if (!Call)
    return false;
  const Node *Made = E.at(R.Allocation, Node::Call);
  if (Made && Made->function() == Call->function()) {
    if (Made->Is == Node::Variable &&
        (Made->Holds == Type::Array || Made->Holds == Type::StdArray))
      return replaceArray(E, R, *Made);
    if (const Node *Array = Made->enclosing(Node::Variable);
        Array &&
        (Array->Holds == Type::Array || Array->Holds == Type::StdArray))
      return replaceArray(E, R, *Array);
    if (Made->Is == Node::New && Made->Name.empty())
      return newArray(E, R, *Made);
    if (Made->Is == Node::Variable && Made->child(0))
      Made = Made->child(0);
    if (R.WrongQuery.isValid() &&
        E.attempt([&] { return matchQuery(E, R, *Made); }))
      return true;
    const Node *Buffer = bufferOf(*Made);
    if (const Node *Count = Buffer ? wrongCountOf(E, R, *Buffer) : nullptr)
      return E.refuse(quoted(*Count->Parent) +
                      " would still count with the other output's size");
    if (!Buffer)
      E.refuse(quoted(*Made) + " is not kept in a variable");
    else if (E.attempt(
                 [&] { return resizeAllocation(E, R, *Made, *Buffer); }) ||
             E.attempt([&] { return moveToFetch(E, R, *Made, *Buffer); }))
      return true;
  } else {
    E.refuse("the buffer is not allocated in the function that fills it");
  }
  return resizeAtFetch(E, R, *Call);
}

} // namespace cujit::fix
