// Rewrites that skip an empty log, and nothing besides.
#include "lib/fix/Patterns.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cujit::fix {
namespace {

/// A test that takes size 0 for the empty log.
struct WrongTest {
  const Node *Test;
  bool HoldsIfEmpty;
};

/// Tells the statements that only fetch and show a log from those that do more.
class LogWork {
public:
  LogWork(Editor &E, const Node &Fetch, const Node &Buffer);

  /// Notes the variables that \p Statement fills from the log or its status.
  void learn(const Node &Statement);
  bool touchesLog(const Node &Code) const { return mentionsAny(Code, Texts); }
  bool checksStatus(const Node &Statement) const;
  /// With \p MayHandBack, it may also return the log or store it anywhere.
  bool isSkippable(const Node &Statement, bool MayHandBack) const;
  /// Whether something outside [Begin, End) needs a variable that is set
  /// inside.
  bool isNeededOutside(unsigned Begin, unsigned End) const;
  /// Whether code after \p If reads a text that skipping it would leave unset.
  bool isReadUnset(const Node &If) const;

private:
  using Variables = llvm::SmallPtrSet<const void *, 4>;
  static bool mentionsAny(const Node &Code, const Variables &Which) {
    return Code.find([&](const Node &N) { return Which.contains(N.Identity); });
  }
  bool isHarmlessCall(const Node &Call) const;

  Editor &E;
  const Node &Fetch;
  Variables Texts;
  Variables Statuses;
};

} // namespace

LogWork::LogWork(Editor &E, const Node &Fetch, const Node &Buffer)
    : E(E), Fetch(Fetch) {
  Texts.insert(Buffer.Identity);
  // The destination may be a pointer that was taken from the real buffer.
  Fetch.enclosing(Node::Function)->find([&](const Node &N) {
    const Node *Target =
        N.Begin < Fetch.Begin && N.Parent && N.Parent->Is != Node::Construct
            ? targetOf(N)
            : nullptr;
    if (const Node *Source = Target && Target->Identity == Buffer.Identity
                                 ? variableBehind(&N)
                                 : nullptr)
      Texts.insert(Source->Identity);
    return false;
  });
}

void LogWork::learn(const Node &Statement) {
  Statement.find([&](const Node &N) {
    if ((N.Is != Node::Variable && N.Is != Node::Assign) ||
        N.Children.empty() || N.FromMacro)
      return false;
    const Node &Source = *N.Children.back();
    const Node &Target = N.Is == Node::Variable ? N : *N.child(0);
    if (Source.contains(Fetch) || touchesLog(Source))
      for (const Node *Each :
           Target.Is == Node::List ? Target.Children : std::vector{&Target})
        if (Each->Is != Node::Member && Each->Identity)
          (Source.contains(Fetch) ? Statuses : Texts).insert(Each->Identity);
    return false;
  });
}

bool LogWork::checksStatus(const Node &Statement) const {
  const Node &Tested = Statement.Is == Node::If && !Statement.FromMacro
                           ? *Statement.child(0)
                           : Statement;
  return mentionsAny(Tested, Statuses) && !Tested.find([](const Node &N) {
    return (N.Is == Node::Assign && !N.FromMacro) || N.Is == Node::Return ||
           (N.Is == Node::Call && api::findFunction(N.Name));
  }) && Statement.Is != Node::Declaration;
}

bool LogWork::isHarmlessCall(const Node &Call) const {
  const StringRef Name = Call.Name;
  const auto Shows = {"print", "put",   "log",   "warn",
                      "info",  "debug", "trace", "flush"};
  // `other.assign(...)` sizes something besides the log.
  const bool SizesLog =
      lengthOperand(E, Call) &&
      (E.isPython() || !receiverOf(Call) || touchesLog(*receiverOf(Call)));
  return Call.contains(Fetch) || Call.FromMacro || SizesLog ||
         Name.ends_with_insensitive("free") ||
         (!Name.contains_insensitive("fatal") && !api::findFunction(Name) &&
          llvm::any_of(Shows,
                       [&](StringRef Word) {
                         return Name.contains_insensitive(Word);
                       })) ||
         isOneOf(Name, {"data",     "c_str",  "get",    "size",       "length",
                        "empty",    "begin",  "end",    "front",      "back",
                        "pop_back", "strlen", "memset", "decode",     "encode",
                        "strip",    "rstrip", "format", "splitlines", "len",
                        "str",      "bytes",  "byref",  "string_at",  "move",
                        "write",    "fwrite", ""});
}

bool LogWork::isSkippable(const Node &Statement, bool MayHandBack) const {
  if (Statement.HasError)
    return false;
  if (checksStatus(Statement))
    return true;
  if (Statement.Is == Node::If && !Statement.FromMacro) {
    const Node &Condition = *Statement.child(0);
    // What follows a failed allocation or fetch cannot matter if neither is
    // tried.
    const bool TestsNull =
        touchesLog(Condition) && !E.isPython() &&
        !Condition.find([](const Node &N) {
          return N.Is == Node::Call || N.Is == Node::Index || N.Name == "*";
        }) &&
        (Condition.Name == "!" || Condition.Name == "==");
    const bool TestsFailure =
        Condition.contains(Fetch) && Condition.Name == "!=";
    return isSkippable(Condition, /*MayHandBack=*/false) &&
           llvm::all_of(llvm::drop_begin(Statement.Children,
                                         TestsNull || TestsFailure ? 2 : 1),
                        [&](const Node *Branch) {
                          return isSkippable(*Branch, MayHandBack);
                        });
  }
  if (Statement.Is == Node::With)
    return E.text(Statement).starts_with("with nogil") &&
           isSkippable(*Statement.Children.back(), MayHandBack);
  if (Statement.Is == Node::Block && !Statement.FromMacro)
    return llvm::all_of(Statement.Children, [&](const Node *Each) {
      return isSkippable(*Each, MayHandBack);
    });
  if (Statement.FromMacro && Statement.contains(Fetch))
    return true;
  return !Statement.find([&](const Node &N) {
    switch (N.Is) {
    case Node::Return:
      return !MayHandBack;
    case Node::Throw:
    case Node::Jump:
    case Node::Label:
      return true;
    case Node::Construct:
      // Opening a file creates or empties it.
      return E.text(N).contains("fstream");
    case Node::Call:
      return N.NoReturn ||
             (!isHarmlessCall(N) &&
              !(MayHandBack && touchesLog(N) &&
                isOneOf(N.Name, {"append", "assign", "push_back"})));
    case Node::Assign: {
      const Node *Target = variableBehind(N.child(0));
      const bool IsOwn =
          N.contains(Fetch) || (Target && Texts.contains(Target->Identity));
      return !N.FromMacro && !IsOwn && !(MayHandBack && touchesLog(N));
    }
    case Node::Variable:
      return !N.FromMacro && !MayHandBack && !Texts.contains(N.Identity) &&
             !Statuses.contains(N.Identity);
    case Node::Unary:
      return !N.FromMacro && isOneOf(N.Name, {"++", "--"});
    default:
      return false;
    }
  });
}

bool LogWork::isNeededOutside(unsigned Begin, unsigned End) const {
  const Node &Function = *Fetch.enclosing(Node::Function);
  Variables Reset;
  return Function.find([&](const Node &N) {
    if (!N.Identity || (N.Begin >= Begin && N.Begin < End) ||
        Reset.contains(N.Identity))
      return false;
    const bool IsText = Texts.contains(N.Identity);
    if (N.Begin < Begin) {
      // A parameter is the caller's, and memory from outside is freed inside.
      const bool IsBare =
          N.Is == Node::Variable
              ? N.Parent->Is == Node::Declaration &&
                    !N.find([](const Node &Part) {
                      return Part.Is == Node::Call || Part.Is == Node::New;
                    })
              : E.lineBefore(N.Begin).ltrim().starts_with("cdef ");
      return IsText && !IsBare;
    }
    if (!IsText && !Statuses.contains(N.Identity))
      return false;
    const Node *Declared = declarationOf(N);
    const bool DeclaredInside =
        !E.isPython() && Declared && Declared->Begin >= Begin;
    const bool IsReassigned =
        N.mayBeWritten() && N.statement() &&
        N.statement()->Is == Node::Statement &&
        N.statement()->Parent == outerStatement(Fetch)->Parent;
    Reset.insert(N.Identity);
    return DeclaredInside || !IsReassigned;
  });
}

bool LogWork::isReadUnset(const Node &If) const {
  return Fetch.enclosing(Node::Function)->find([&](const Node &Use) {
    if (Use.Begin < If.End || Use.Is != Node::Identifier ||
        !Texts.contains(Use.Identity) || Use.Type == "string" ||
        Use.Parent->Is == Node::Delete ||
        (callTaking(Use) && callTaking(Use)->Name == "free"))
      return false;
    // Python's text can start as an empty literal.
    return !E.isPython() ||
           llvm::none_of(mentionsFrom(Use), [&](const Node *N) {
             return N->End <= If.Begin && N->mayBeWritten() &&
                    N->Parent->Children.back()->Is == Node::Text;
           });
  });
}

/// Whether a branch that was meant for a missing log does no harm to an empty
/// one: it raises nothing, and returns nothing but an empty text.
static bool toleratesEmptyLog(const Editor &E, const Node *Branch) {
  return !Branch || !Branch->find([&](const Node &N) {
    if (N.Is == Node::Return)
      return N.child(0) &&
             !isOneOf(E.text(*N.child(0)), {"\"\"", "''", "b\"\"", "b''", "{}",
                                            "std::string()", "std::string{}"});
    return N.Is == Node::Throw || N.Is == Node::Jump || N.NoReturn ||
           (N.Is == Node::Call && StringRef(N.Name).ends_with("exit"));
  });
}

static std::optional<WrongTest> wrongTestOn(const Editor &E,
                                            const Node &Mention) {
  const Node *Size = &Mention;
  if (memberUsedOn(*Size) == "value" ||
      (Size->Parent->Is == Node::Unary && Size->Parent->Name == "*"))
    Size = Size->Parent;
  const Node &Outer = *Size->Parent;
  if (Outer.Is == Node::If ||
      (Outer.Is == Node::Binary && isOneOf(Outer.Name, {"&&", "and"})))
    return WrongTest{Size, false};
  if (Outer.Is == Node::Unary && isOneOf(Outer.Name, {"!", "not"}))
    return WrongTest{&Outer, true};
  if (Outer.Is != Node::Binary)
    return std::nullopt;
  const bool SizeFirst = Outer.child(0) == Size;
  const Node *Bound = Outer.child(SizeFirst ? 1 : 0);
  if (isNumber(E, Bound, "0") &&
      isOneOf(Outer.Name, {"!=", SizeFirst ? ">" : "<"}))
    return WrongTest{&Outer, false};
  if (isNumber(E, Bound, "1") && Outer.Name == (SizeFirst ? ">=" : "<="))
    return WrongTest{&Outer, false};
  if ((isNumber(E, Bound, "0") &&
       isOneOf(Outer.Name, {"==", SizeFirst ? "<=" : ">="})) ||
      (isNumber(E, Bound, "1") && Outer.Name == (SizeFirst ? "<" : ">")))
    return WrongTest{&Outer, true};
  return std::nullopt;
}

static bool correctGuard(Editor &E, const Node &Fetch, const Node &Buffer,
                         const QueriedSize &Size) {
  for (const Node *Mention : mentionsFrom(*Size.Variable, Size.Query->End)) {
    const auto Wrong = wrongTestOn(E, *Mention);
    const Node *If = Mention->enclosing(Node::If);
    if (!Wrong || !If || If->FromMacro || Mention->Begin > Fetch.Begin ||
        !If->child(0)->contains(*Mention))
      continue;
    // The statements that an empty log would no longer reach.
    std::vector<const Node *> Skipped;
    if (If->contains(Fetch))
      Skipped = {Fetch.ancestorIn(*If)};
    else if (Wrong->HoldsIfEmpty && If->Parent->contains(Fetch))
      Skipped = {std::next(llvm::find(If->Parent->Children, If)),
                 If->Parent->Children.end()};
    if (Skipped.empty() ||
        (If->contains(Fetch) &&
         (Skipped[0] == If->child(1)) == Wrong->HoldsIfEmpty))
      continue;
    LogWork Work(E, Fetch, Buffer);
    for (const Node *Each : Skipped)
      Work.learn(*Each);
    if (!llvm::all_of(Skipped,
                      [&](const Node *Each) {
                        return Work.isSkippable(*Each, /*MayHandBack=*/true);
                      }) ||
        !toleratesEmptyLog(E, If->child(Wrong->HoldsIfEmpty ? 1 : 2)) ||
        (If->contains(Fetch) && Work.isReadUnset(*If)))
      continue;
    E.Result.Done = Kind::CorrectGuard;
    return E.replace(*Wrong->Test,
                     Size.Expression +
                         (Wrong->HoldsIfEmpty ? " <= 1" : " > 1"));
  }
  return false;
}

/// Whether a statement that does not use the log still belongs with it, as a
/// heading or a rule does.
static bool framesLog(const Editor &E, const Node &Statement) {
  return !Statement.find([&](const Node &N) {
    const StringRef Text = E.text(N);
    return N.Is == Node::Text && !N.FromMacro &&
           !Text.contains_insensitive("log") &&
           !Text.contains_insensitive("warn") &&
           llvm::count_if(Text, llvm::isAlpha) >
               static_cast<ptrdiff_t>(Text.count('\\'));
  });
}

static bool addGuard(Editor &E, const Node &Fetch, const Node &Buffer,
                     const std::string &Size, unsigned NotBefore) {
  const Node &Own = *outerStatement(Fetch);
  if (Own.Parent->Is != Node::Block || Own.Begin < NotBefore)
    return E.refuse(
        "the size is queried in the statement that fetches the log");
  const std::vector<const Node *> &All = Own.Parent->Children;
  LogWork Work(E, Fetch, Buffer);
  const auto First = llvm::find_if(All, [&](const Node *Each) {
    return Each->Begin >= NotBefore && Work.touchesLog(*Each);
  });
  auto Last = First;
  for (auto Next = First; Next != All.end(); ++Next) {
    if (Work.touchesLog(**Next) ||
        (Next == std::next(Last) && *Last == &Own && Work.checksStatus(**Next)))
      Last = Next;
    Work.learn(**Next);
  }
  if (!std::all_of(First, std::next(Last), [&](const Node *Each) {
        return Work.isSkippable(*Each, /*MayHandBack=*/false) &&
               (Work.touchesLog(*Each) || Work.checksStatus(*Each) ||
                framesLog(E, *Each));
      }))
    return E.refuse("the statements that use the log also do something else");
  if (Work.isNeededOutside((*First)->Begin, (*Last)->End))
    return E.refuse(
        "the log's buffer or status is used outside the statements to guard");
  return E.guard(**First, **Last, Size + " > 1");
}

bool guardLog(Editor &E) {
  const Node *Fetch = E.call();
  if (!Fetch)
    return false;
  const Node *Buffer = variableBehind(E.at(E.Wanted.Subject));
  if (!Buffer)
    return false;
  const auto Size = queriedSize(E, E.Wanted.Query);
  const bool IsKnown = Size && Size->holdsAt(*Fetch);
  if (IsKnown && correctGuard(E, *Fetch, *Buffer, *Size))
    return true;
  if (Buffer->Is != Node::Identifier)
    return E.refuse("the log is kept in an object, which others may read");
  if (IsKnown)
    return addGuard(E, *Fetch, *Buffer, Size->Expression,
                    outerStatement(*Size->Query)->contains(*Fetch)
                        ? Size->Query->End
                        : outerStatement(*Size->Query)->End);
  if (const auto Added = E.Added.Sizes.find(Fetch->Begin);
      Added != E.Added.Sizes.end())
    return addGuard(E, *Fetch, *Buffer, Added->second, 0);
  return E.refuse("the log's size is not kept in a variable here");
}

} // namespace cujit::fix
