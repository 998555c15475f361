// Skips an empty log, and nothing besides.
#include "lib/fix/Sizes.h"
#include "lib/fix/Skipping.h"
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

namespace {
/// A test that takes size 0 for the empty log.
struct WrongTest {
  const Node *Test;
  const Node *Size;
  bool HoldsIfEmpty;
};

class GuardRewrite {
public:
  GuardRewrite(Editor &E, const GuardLog &R, const Node &Call,
               const Node &Buffer)
      : E(E), R(R), Call(Call), Buffer(Buffer), Size(E, R.Fetch.Query),
        Paths(E.flow(Call)) {}

  bool correct();
  bool addAroundUses();
  bool addAroundFetch();

private:
  Skipping startSkipping() const;
  std::vector<const Node *> buffers() const;
  bool isReadAfter(const Node &Variable, Nodes Skipped, const Skipping &Work);
  bool maySkip(Nodes Skipped, Skipping &Work, bool LogIsRead = false);
  std::optional<WrongTest> wrongTestIn(const Node &Condition) const;
  bool correctTest(const WrongTest &Wrong);
  bool correctIf(const Node &If);
  std::optional<std::string> sizeAt(const Node &Place) const;
  const Node *ownStatement() const;

  Editor &E;
  const GuardLog &R;
  const Node &Call;
  const Node &Buffer;
  const QueriedSize Size;
  const Flow &Paths;
};
} // namespace

/// The destination and, if that is a pointer, the buffer that it is taken from.
std::vector<const Node *> GuardRewrite::buffers() const {
  std::vector<const Node *> All{&Buffer};
  for (const Node *Each : definitionsOf(Buffer)) {
    const Node *Value =
        Each->Is == Node::Variable ? Each->child(0) : Each->Parent->child(1);
    if (const Node *Source = variableBehind(Value))
      All.push_back(Source);
  }
  return All;
}

Skipping GuardRewrite::startSkipping() const {
  Skipping Work(E, Call);
  for (const Node *Each : buffers())
    Work.addLog(*Each);
  return Work;
}

/// Whether \p Mention reads only the characters of a text that is empty unless
/// the skipped code fills it.
static bool readsEmptyText(Editor &E, const Node &Mention, Nodes Resets) {
  return Mention.IsLocal && !Resets.empty() &&
         llvm::all_of(Resets,
                      [](const Node *Each) {
                        const Node *Value = Each->Is == Node::Variable
                                                ? Each->child(0)
                                                : Each->Parent->child(1);
                        return Each->Parent->Is != Node::List && Value &&
                               (Value->Holds == Type::String
                                    ? Value->Is == Node::Construct &&
                                          (!Value->child(0) ||
                                           literalText(Value->child(0)) == "")
                                    : literalText(Value) == "" &&
                                          Each->Holds == Type::Unknown);
                      }) &&
         llvm::all_of(usesOf(E.Code, Mention), [&](const Use &U) {
           const Node *Shown = U.By->Name == "decode" ? U.By->Parent : U.By;
           return U.Mention != &Mention || U.How == Use::CString ||
                  U.How == Use::Trimmed ||
                  (U.How == Use::Whole && printoutOf(*Shown));
         });
}

/// Refuses, and gives true, if code that still runs needs what is skipped.
bool GuardRewrite::isReadAfter(const Node &Variable, Nodes Skipped,
                               const Skipping &Work) {
  auto IsSkipped = [&](const Node *N) {
    return llvm::any_of(Skipped,
                        [&](const Node *S) { return S->contains(*N); });
  };
  std::vector<const Node *> Resets = definitionsOf(Variable);
  const bool SetInside = llvm::any_of(Resets, IsSkipped);
  llvm::erase_if(Resets, IsSkipped);
  // The query's status stands in for that of a fetch that is bound to succeed.
  const auto Latest = llvm::find_if(llvm::reverse(Resets), [&](const Node *N) {
    return N->End <= Skipped[0]->Begin;
  });
  const bool KeepsSuccess =
      Variable.statement() == Call.statement() && Size.query() &&
      Latest != Resets.rend() &&
      (*Latest)->statement() == Size.query()->statement() &&
      (*Latest)->Parent->Is == Variable.Parent->Is &&
      (*Latest)->Parent->child(0) == *Latest && *Latest != Size.variable() &&
      (targetOf(Call) == &Variable
           ? targetOf(*Size.query()) == *Latest && !E.isPython()
           : targetOf(Call) == Variable.Parent);
  const Node *Declared = declarationOf(Variable);
  for (const Node *Each : mentionsOf(Variable)) {
    if (IsSkipped(Each))
      continue;
    const Node *Taker = callTaking(*Each);
    const bool Frees =
        Each->Parent->Is == Node::Delete || (Taker && Taker->Library == "free");
    const bool IsNeeded =
        (Declared && IsSkipped(Declared)) ||
        (Each->function() != Call.function() && !isDefinition(*Each)) ||
        (!isDefinition(*Each) && !KeepsSuccess &&
         !(Work.holdsOnlyLog(Variable) && readsEmptyText(E, *Each, Resets)) &&
         !(Frees && !SetInside && !Work.Releases) &&
         Paths.reaches(*Skipped.back(), *Each, Resets));
    if (IsNeeded)
      return !E.refuse("'" + Variable.Name + "' is still needed by " +
                       quoted(Each->statement() ? *Each->statement() : *Each));
  }
  return false;
}

bool GuardRewrite::maySkip(Nodes Skipped, Skipping &Work, bool LogIsRead) {
  if (!llvm::all_of(Skipped, [&](const Node *S) { return Work.allows(*S); }) ||
      !Work.printsWholeLines(*Skipped[0]))
    return false;
  if (Work.Releases != Work.Allocates && Work.Releases)
    return E.refuse("a guard would skip freeing what is allocated before it");
  std::vector<const Node *> Changed = Work.Stores;
  for (const Node *Each : LogIsRead ? std::vector<const Node *>() : buffers()) {
    if (Each->Is != Node::Identifier ||
        (!Each->IsLocal && Call.function()->Parent) ||
        (declarationOf(*Each) &&
         declarationOf(*Each)->Parent->Is == Node::Function))
      return E.refuse("other code can read the log in " + quoted(*Each));
    Changed.push_back(Each);
  }
  return llvm::none_of(Changed, [&](const Node *Each) {
    return isReadAfter(*Each, Skipped, Work);
  });
}

std::optional<WrongTest>
GuardRewrite::wrongTestIn(const Node &Condition) const {
  auto IsSize = [&](const Node *N) { return Size.excessOf(*N) == 0; };
  if (IsSize(&Condition))
    return WrongTest{&Condition, &Condition, false};
  if (Condition.Is == Node::Unary && isOneOf(Condition.Name, {"!", "not"}) &&
      IsSize(Condition.child(0)))
    return WrongTest{&Condition, Condition.child(0), true};
  if (Condition.Is != Node::Binary || Condition.Children.size() != 2)
    return std::nullopt;
  if (isOneOf(Condition.Name, {"&&", "and"})) {
    auto Wrong = wrongTestIn(*Condition.child(1));
    if (!Wrong && isPure(*Condition.child(1)))
      Wrong = wrongTestIn(*Condition.child(0));
    return Wrong && !Wrong->HoldsIfEmpty ? Wrong : std::nullopt;
  }
  const bool SizeFirst = IsSize(Condition.child(0));
  const Node *Compared = Condition.child(SizeFirst ? 0 : 1);
  const Node *Bound = Condition.child(SizeFirst ? 1 : 0);
  const llvm::StringRef More = SizeFirst ? ">" : "<";
  const llvm::StringRef Less = SizeFirst ? "<" : ">";
  const llvm::StringRef Sign = Condition.Name;
  if (!IsSize(Compared))
    return std::nullopt;
  if (isNumber(Bound, 0) ? isOneOf(Sign, {"!=", More})
                         : isNumber(Bound, 1) && Sign == More.str() + "=")
    return WrongTest{&Condition, Compared, false};
  if (isNumber(Bound, 0) ? Sign == "==" || Sign == Less.str() + "="
                         : isNumber(Bound, 1) && Sign == Less)
    return WrongTest{&Condition, Compared, true};
  return std::nullopt;
}

bool GuardRewrite::correctTest(const WrongTest &Wrong) {
  const bool IsLoose = Wrong.Size->Is == Node::Assign;
  const char *Bound = Wrong.HoldsIfEmpty ? " <= 1" : " > 1";
  if (Wrong.Test == Wrong.Size)
    return E.surround(*Wrong.Size, IsLoose ? "(" : "",
                      (IsLoose ? ")" : "") + llvm::Twine(Bound));
  return !Wrong.Test->FromMacro &&
         E.replace(Range{Wrong.Test->Begin, Wrong.Size->Begin},
                   IsLoose ? "(" : "") &&
         E.replace(Range{Wrong.Size->End, Wrong.Test->End},
                   (IsLoose ? ")" : "") + llvm::Twine(Bound));
}

bool GuardRewrite::correctIf(const Node &If) {
  const auto Wrong = If.FromMacro ? std::nullopt : wrongTestIn(*If.child(0));
  if (!Wrong)
    return false;
  // What an empty log now runs instead must be nothing, or just the way out.
  std::vector<const Node *> Skipped;
  const Node *Instead = If.child(Wrong->HoldsIfEmpty ? 1 : 2);
  if (const Node *Usual = If.child(Wrong->HoldsIfEmpty ? 2 : 1)) {
    if (!Usual->contains(Call) ||
        (Instead && !(Instead->Is == Node::Block && Instead->Children.empty())))
      return false;
    Skipped = {Usual};
  } else {
    while (Instead->Is == Node::Block && Instead->Children.size() == 1)
      Instead = Instead->child(0);
    for (const Node *Each = If.next(); Each; Each = Each->next())
      Skipped.push_back(Each);
    if (Instead->Is != Node::Return || If.Parent->Parent != Call.function() ||
        Skipped.empty())
      return false;
    const Node *Last =
        Skipped.back()->Is == Node::Return ? Skipped.back() : nullptr;
    const Node *Usually = Last ? Last->child(0) : nullptr;
    const Node *Early = Instead->child(0);
    if (Early || Usually ? !Early || !Usually || !Early->Constant ||
                               Early->Constant != Usually->Constant
                         : false)
      return false;
    if (Last)
      Skipped.pop_back();
  }
  Skipping Work = startSkipping();
  Work.MeantForLog = true;
  E.Done = Kind::CorrectGuard;
  return !Skipped.empty() && maySkip(Skipped, Work) && correctTest(*Wrong);
}

bool GuardRewrite::correct() {
  for (const Node *If : Call.function()->findAll([&](const Node &N) {
         return N.Is == Node::If && N.Begin < Call.Begin &&
                N.function() == Call.function() && N.Parent->contains(Call);
       }))
    if (E.attempt([&] { return correctIf(*If); }))
      return true;
  return false;
}

std::optional<std::string> GuardRewrite::sizeAt(const Node &Place) const {
  if (auto Known = Size.at(Place))
    return Known;
  // The buffer itself knows a size that was never given a name.
  const std::vector<const Node *> Definitions = definitionsOf(Buffer);
  std::string Length = E.Speaks.lengthOf(Buffer);
  if (R.FilledWhole && !Length.empty() && Definitions.size() == 1 &&
      Size.query() &&
      Definitions[0]->statement() == Size.query()->statement() &&
      Paths.dominates(*Definitions[0], Place) &&
      (!E.isPython() || meansBuiltin(E, "len", Place)))
    return Length;
  return std::nullopt;
}

/// The statement of a block that holds the fetch.
const Node *GuardRewrite::ownStatement() const {
  const Node *Own = Call.statement();
  while (Own && (Own->Parent->Is != Node::Block ||
                 Own->Parent->Parent->Name == "nogil"))
    Own = Own->Parent->statement();
  return Own;
}

bool GuardRewrite::addAroundUses() {
  const Node &Own = *ownStatement();
  const Nodes Block = Own.Parent->Children;
  const auto *Fetch = llvm::find(Block, &Own);
  E.refuse("the log's size is not kept in a variable before the fetch");
  std::string FirstRefusal;
  for (const auto *First = Block.begin(); First <= Fetch; ++First) {
    Skipping Trial = startSkipping();
    const auto Known =
        Trial.touchesLog(**First) ? sizeAt(**First) : std::nullopt;
    if (!Known)
      continue;
    const auto *Last = First;
    const Node *Tested = lastStatusTest(E, Call);
    for (const auto *Next = First; Next != Block.end(); ++Next) {
      const bool Touches = Trial.touchesLog(**Next) || *Next == Tested;
      const bool Allocated = Trial.Allocates;
      Trial.allows(**Next);
      // Memory from before the guard is freed after it.
      if (Touches && (Allocated || !Trial.Releases))
        Last = Next;
    }
    Skipping Work = startSkipping();
    if (maySkip({First, Last + 1}, Work))
      return E.enclose(**First, **Last, E.Speaks.ifHead(*Known + " > 1"));
    if (FirstRefusal.empty())
      FirstRefusal = E.Refusal;
  }
  return E.refuse(FirstRefusal.empty() ? E.Refusal : FirstRefusal);
}

/// An empty log leaves a cleared buffer as it is, so the fetch alone can be
/// skipped. That mends nothing if the empty log would still be shown.
bool GuardRewrite::addAroundFetch() {
  const Node *First = ownStatement();
  const Node &Last = *lastStatusTest(E, Call);
  const Node &Storage = *buffers().back();
  if (!R.Zeroed || !sizeAt(*First) || Last.Parent != First->Parent)
    return false;
  const std::vector<Use> Uses = usesOf(E.Code, Storage);
  bool OnlyAsCString = true;
  for (const Use &U : Uses) {
    if (U.How == Use::Sizing || (U.How == Use::Fill && U.By->coincides(Call)))
      continue;
    if (U.Mention->function() != Call.function() ||
        Paths.reaches(*U.Mention, Call, definitionsOf(Storage)))
      return false;
    const Node *Branch = U.Mention->statement();
    while (Branch && !Branch->Parent->contains(Call))
      Branch = Branch->Parent;
    const bool IsConditional = Branch && !runsWith(*U.Mention, *Branch);
    if (!IsConditional && (U.How != Use::CString || printoutOf(*U.By)))
      return false;
    OnlyAsCString &=
        U.How == Use::CString && U.Mention->Identity == Storage.Identity;
  }
  // A string that is only read as a C string needs no room for an empty log.
  const Node *Declared = declarationOf(Storage);
  const auto Sizings =
      llvm::count_if(Uses, [](const Use &U) { return U.How == Use::Sizing; });
  for (const Use &U : Uses)
    if (OnlyAsCString && Storage.Holds == Type::String && Sizings == 1 &&
        U.By->Name == "resize" && U.By->statement()->next() == First &&
        Declared && Declared->child(0) &&
        Declared->child(0)->Children.empty() && sizeAt(*U.By->statement()))
      First = U.By->statement();
  const Nodes Block = First->Parent->Children;
  Skipping Work = startSkipping();
  return maySkip({llvm::find(Block, First), llvm::find(Block, &Last) + 1}, Work,
                 /*LogIsRead=*/true) &&
         !Work.Prints &&
         E.enclose(*First, Last, E.Speaks.ifHead(*sizeAt(*First) + " > 1"));
}

bool spell(Editor &E, const GuardLog &R) {
  const Node *Call = E.call(R.Fetch.Call);
  if (!Call)
    return false;
  const Node *Buffer = variableBehind(E.at(R.Fetch.Destination));
  if (!Buffer)
    return E.refuse("the log is not fetched into a variable of its own");
  GuardRewrite Guard(E, R, *Call, *Buffer);
  if (Guard.correct() || E.attempt([&] { return Guard.addAroundUses(); }))
    return true;
  const std::string Reason = E.Refusal;
  return Guard.addAroundFetch() || E.refuse(Reason);
}

} // namespace cujit::fix
