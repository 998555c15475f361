// Rewrites that give a buffer the right size.
#include "lib/fix/Patterns.h"

using llvm::StringRef;

namespace cujit::fix {

static constexpr StringRef FarAway =
    "the buffer is not allocated in the function that fills it";

/// The query's statement in the manner of the fetch's, checker and all.
static std::string likeFetch(const Editor &E, const Node &Fetch,
                             const std::string &Query) {
  const Node &Statement = *Fetch.statement();
  const StringRef Before = E.Text.slice(Statement.Begin, Fetch.Begin);
  const StringRef After = E.Text.slice(Fetch.End, Statement.End);
  const bool IsWrapped =
      Before.count('(') == 1 && !Before.contains_insensitive("if") &&
      !Before.contains('=') && !Before.starts_with("return") &&
      After.rtrim(";").trim() == ")";
  return IsWrapped ? (Before.rtrim() + Query + After.ltrim()).str()
                   : E.statement(Query);
}

/// Whether a call between \p From and the fetch may compile the program anew,
/// through another name for \p Handle.
static bool mayBeCompiledAfter(const Node &From, const Node &Fetch,
                               const Node &Handle) {
  const bool IsOwn = Handle.Is == Node::Identifier &&
                     llvm::any_of(mentionsFrom(Handle), [&](const Node *Use) {
                       return Use->End <= From.Begin && Use->mayBeWritten();
                     });
  return !IsOwn && Fetch.enclosing(Node::Function)->find([&](const Node &N) {
    return N.Is == Node::Call && From.End <= N.Begin && N.End <= Fetch.Begin &&
           !N.FromMacro && !N.NoReturn &&
           !StringRef(N.Name).contains("print") &&
           !isOneOf(N.Name, {"memset", "free", "data", "size", "len"});
  });
}

std::optional<std::string> obtainSize(Editor &E, const Node &Fetch,
                                      const Node &Statement,
                                      std::vector<std::string> &NewLines) {
  if (const auto Known = queriedSize(E, E.Wanted.Query);
      Known && Known->holdsAt(Statement))
    return Known->Expression;
  const api::Output &Output = *E.Wanted.Api->Fetches;
  const auto Callee = siblingCallee(E, Fetch, *api::findFunction(Output.Query));
  const Node *Handle = Fetch.child(1);
  const Node *Variable = variableBehind(Handle);
  const Node *Declared = Variable ? declarationOf(*Variable) : nullptr;
  const bool HasLabels =
      llvm::any_of(Statement.Parent->Children,
                   [](const Node *N) { return N->Is == Node::Label; });
  if (!Callee || !Variable || !isPure(*Handle) || HasLabels ||
      E.Lang == ir::Language::Cython ||
      mayBeCompiledAfter(Statement, Fetch, *Variable) ||
      (Declared && Declared->enclosing(Node::Function) &&
       Declared->End > Statement.Begin) ||
      llvm::any_of(mentionsFrom(*Variable, Statement.Begin),
                   [&](const Node *N) { return N->Begin < Fetch.Begin; })) {
    E.refuse("no size query can be put before the allocation");
    return std::nullopt;
  }

  const std::string Name =
      E.freshName(*Fetch.enclosing(Node::Function),
                  Output.isLog() ? "log_size" : "code_size");
  const std::string Start = (*Callee + "(" + E.text(*Handle)).str();
  std::string Size = Name;
  if (!E.isPython()) {
    NewLines = {"size_t " + Name + " = 0;",
                likeFetch(E, Fetch, Start + ", &" + Name + ")")};
  } else if (E.Wanted.Binding == ir::Convention::Raises) {
    NewLines = {Name + " = " + Start + ")"};
  } else if (E.Wanted.Binding == ir::Convention::Tuple) {
    // A checker whose result is assigned elsewhere gives back the size too.
    const Node *Checker = callTaking(Fetch);
    const bool Unwraps =
        Checker && Checker->Children.size() == 2 &&
        E.Text.contains(("= " + E.text(*Checker->child(0)) + "(").str());
    NewLines = {
        Name + " = " +
        (Unwraps ? E.textWith(*Checker, Fetch, Start + ")") : Start + ")[1]")};
  } else {
    const auto Type = E.ctypesPrefix("c_size_t");
    const auto Reference = E.ctypesPrefix("byref");
    if (!Type || !Reference)
      return std::nullopt;
    NewLines = {Name + " = " + *Type + "c_size_t()",
                likeFetch(E, Fetch,
                          Start + ", " + *Reference + "byref(" + Name + "))")};
    Size += ".value";
  }
  if (E.Result.Done == Kind::SizeFromQuery)
    E.Result.Done = Kind::AddQuery;
  E.Added.Sizes[Fetch.Begin] = Size;
  return Size;
}

bool usesIgnoreSize(Editor &E, const Node &Buffer, const Node &Allocation,
                    const Node &Fetch) {
  const Node *OldLength = lengthOperand(E, Allocation);
  auto IsOldSize = [&](const Node &N) {
    if (N.Is == Node::Number)
      return !isNumber(E, &N, "0") && !isNumber(E, &N, "1");
    return N.Name == "sizeof" || (OldLength && N.Is == Node::Identifier &&
                                  E.text(N) == E.text(*OldLength));
  };
  for (const Node *Use : mentionsFrom(Buffer)) {
    if (Fetch.contains(*Use) || Allocation.contains(*Use) ||
        targetOf(Allocation) == Use)
      continue;
    const Node *Pointer = Use;
    while (Pointer->Parent && variableBehind(Pointer->Parent) == Use &&
           Pointer->Parent->Is != Node::Index)
      Pointer = Pointer->Parent;
    if (isOneOf(memberUsedOn(*Pointer), {"data", "get", "c_str"}))
      Pointer = Pointer->Parent->Parent;
    const Node *Call = callTaking(*Pointer);
    const bool Writes =
        Call && argumentsOf(*Call)[0] == Pointer->withCasts() &&
        (StringRef(Call->Name).contains("cat") ||
         StringRef(Call->Name).contains("cpy") ||
         StringRef(Call->Name).contains("printf") ||
         isOneOf(Call->Name, {"memset", "memmove", "fgets", "fread"})) &&
        Call->Name != "printf";
    const Node *Context = Call ? Call : Pointer->Parent;
    const bool Counts =
        (Call || Context->Is == Node::Index || Context->Is == Node::Binary ||
         Context->Is == Node::Unary) &&
        Context->find(IsOldSize);
    if (Writes || Counts)
      return E.refuse("other code relies on the buffer's present size");
  }
  return !isFilledElsewhere(Buffer, Fetch) ||
         E.refuse("the buffer also receives another output");
}

/// Whether the buffer is used as a whole, so that its length shows.
static bool isLengthVisible(const Editor &E, const Node &Buffer,
                            const Node &Fetch) {
  return llvm::any_of(mentionsFrom(Buffer, Fetch.End), [&](const Node *Use) {
    const StringRef Member = memberUsedOn(*Use);
    if (!E.isPython() && Buffer.Type != "vector" && Buffer.Type != "string")
      return false;
    return Use->Parent->Is != Node::Index &&
           !isOneOf(Member, {"data", "c_str", "value"});
  });
}

static bool setLength(Editor &E, const Node &Length, const std::string &Size) {
  const bool IsFactor = Length.Parent->Is == Node::Binary &&
                        !E.Text.take_front(Length.Begin).rtrim().ends_with("(");
  return E.replace(Length, IsFactor && StringRef(Size).contains(' ')
                               ? "(" + Size + ")"
                               : Size);
}

static bool toCalloc(Editor &E, const Node &Malloc) {
  const Node &Callee = *Malloc.child(0);
  return E.replace(Callee,
                   E.text(Callee).drop_back(Malloc.Name.size()) + "calloc");
}

/// `size - 1` left the terminator out of a container, so it goes out again.
static bool mendOneShort(Editor &E, const Node &Length, const Node &Buffer,
                         const Node &Fetch) {
  E.replace(Length.child(0)->End, Length.End, "");
  if (!E.Wanted.Api->Fetches->Terminated || !isLengthVisible(E, Buffer, Fetch))
    return true;
  const Node *Statement = outerStatement(Fetch);
  const bool IsForeign = E.Wanted.Binding == ir::Convention::Foreign ||
                         E.Wanted.Binding == ir::Convention::MaybeChecked;
  if (IsForeign || Statement->mentions(Buffer).size() > 1 ||
      E.Lang == ir::Language::Cython)
    return E.refuse("the buffer's length shows in later code");
  return E.insertAfter(
      *Statement, {E.isPython() ? ("del " + E.text(Buffer) + "[-1]").str()
                                : (E.text(Buffer) + ".pop_back();").str()});
}

static bool resizeAllocation(Editor &E, const Node &Allocation,
                             const Node &Buffer, const Node &Fetch) {
  const Node *Length = lengthOperand(E, Allocation);
  if (!Length || !Allocation.statement() || !dominates(Allocation, Fetch))
    return false;
  const auto Known = queriedSize(E, E.Wanted.Query);
  const Node *Query = E.at(E.Wanted.Query, Node::Call);
  if (Length->Is == Node::Binary && Length->Name == "-" &&
      isNumber(E, Length->child(1), "1") && !Length->FromMacro &&
      E.Wanted.Amount == 0 && !E.text(*Length).starts_with("(") &&
      ((Query && Length->child(0)->contains(*Query)) ||
       (Known && Known->holdsAt(Allocation) &&
        E.text(*Length->child(0)) == Known->Expression)))
    return mendOneShort(E, *Length, Buffer, Fetch);
  if (!isPure(*Length))
    return E.refuse("computing the present size may have other effects");
  std::vector<std::string> Lines;
  const auto Size = obtainSize(E, Fetch, *Allocation.statement(), Lines);
  if (!Size || !E.insertBefore(*Allocation.statement(), Lines))
    return false;
  // hiprtc writes no terminator, so the spare byte must start as one.
  if (E.Wanted.Amount && !E.Wanted.Api->Fetches->Terminated && !E.isPython()) {
    if (Allocation.Name == "malloc")
      return toCalloc(E, Allocation) &&
             setLength(E, *Length, *Size + " + 1, 1");
    if (Allocation.Is == Node::New && E.text(Allocation).ends_with("]"))
      E.surround(Allocation, "", "()");
  }
  return setLength(E, *Length, *Size + (E.Wanted.Amount ? " + 1" : ""));
}

bool sizeFromQuery(Editor &E) {
  const Node *Fetch = E.call();
  if (!Fetch)
    return false;
  const Node *Allocation = E.at(E.Wanted.Made, Node::Call);
  const Node *Buffer = variableBehind(E.at(E.Wanted.Subject));
  if (!Allocation || !Buffer || !inSameFunction(*Allocation, *Fetch))
    return E.refuse(FarAway);
  if (!usesIgnoreSize(E, *Buffer, *Allocation, *Fetch))
    return false;
  if (llvm::any_of(mentionsFrom(*Buffer, Fetch->End), [&](const Node *Use) {
        return isOneOf(memberUsedOn(*Use), {"size", "length"}) &&
               Use->Parent->Parent->Parent->Name == "+" &&
               !E.Wanted.Api->Fetches->Terminated;
      }))
    return E.refuse("later code makes up for the missing byte");
  if (resizeAllocation(E, *Allocation, *Buffer, *Fetch))
    return true;
  // A container that is sized too early can be sized again where it is filled.
  if (Buffer->Type != "vector" && Buffer->Type != "string")
    return false;
  E.restart();
  std::vector<std::string> Lines;
  const auto Size = obtainSize(E, *Fetch, *Fetch->statement(), Lines);
  if (!Size)
    return false;
  Lines.push_back((E.text(*Buffer) + ".resize(" + *Size +
                   (E.Wanted.Amount ? " + 1);" : ");"))
                      .str());
  return E.insertBefore(*Fetch->statement(), Lines);
}

bool matchQuery(Editor &E) {
  const Node *Fetch = E.call();
  if (!Fetch)
    return false;
  const Node *Wrong = E.at(E.Wanted.Other, Node::Call);
  const Node *Allocation = E.at(E.Wanted.Made, Node::Call);
  const Node *Buffer = variableBehind(E.at(E.Wanted.Subject));
  if (!Wrong || !Allocation || !Buffer || !inSameFunction(*Wrong, *Fetch) ||
      Wrong->FromMacro)
    return E.refuse(FarAway);
  // The query can change only if its result serves this buffer alone.
  const auto Size = queriedSize(E, E.Wanted.Other);
  const bool ServesOnlyThis =
      Allocation->contains(*Wrong) ||
      (Size &&
       llvm::all_of(
           mentionsFrom(*Size->Variable, Wrong->End), [&](const Node *Use) {
             return Allocation->contains(*Use) ||
                    (Use->statement() && Use->statement()->Is != Node::If &&
                     !Use->statement()->mentions(*Buffer).empty()) ||
                    (Use->statement() && Use->statement()->Is == Node::If &&
                     Use->statement()->contains(*Fetch) &&
                     Use->statement()->child(0)->contains(*Use));
           }));
  const auto Callee = siblingCallee(
      E, *Wrong, *api::findFunction(E.Wanted.Api->Fetches->Query));
  if (ServesOnlyThis && Callee && dominates(*Wrong, *Fetch) &&
      !isFilledElsewhere(*Buffer, *Fetch) && E.Wanted.Amount == 0)
    return E.replace(*Wrong->child(0), *Callee);
  E.Result.Done = Kind::SizeFromQuery;
  return sizeFromQuery(E);
}

bool reserveToResize(Editor &E) {
  const Node *Fetch = E.call();
  const Node *Reserve = E.at(E.Wanted.Made, Node::Call);
  if (!Fetch || !Reserve || Reserve->Name != "reserve" || Reserve->FromMacro ||
      !inSameFunction(*Reserve, *Fetch))
    return E.refuse(FarAway);
  const Node *Buffer = receiverOf(*Reserve);
  if (!Buffer ||
      llvm::any_of(mentionsFrom(*Buffer, Reserve->End), [](const Node *Use) {
        return isOneOf(memberUsedOn(*Use), {"push_back", "append", "insert"}) ||
               (Use->Parent->Is == Node::Assign && Use->Parent->Name == "+=");
      }))
    return E.refuse("later code appends to the buffer");
  const unsigned End = Reserve->child(0)->End;
  E.replace(End - Reserve->Name.size(), End, "resize");
  return true;
}

bool addSpareByte(Editor &E, const Node &Allocation) {
  const Node *Length = lengthOperand(E, Allocation);
  if (!Length || Allocation.FromMacro ||
      (Length->Is == Node::Binary && !isOneOf(Length->Name, {"+", "-", "*"})) ||
      Length->Is == Node::Other)
    return false;
  if (Allocation.Name == "malloc")
    return toCalloc(E, Allocation) && E.surround(*Length, "", " + 1, 1");
  if (Allocation.Is == Node::New)
    return E.surround(*Length, "", " + 1") &&
           E.surround(Allocation, "",
                      E.text(Allocation).ends_with("]") ? "()" : "");
  const llvm::ArrayRef<const Node *> Args = argumentsOf(Allocation);
  const bool Zeroes =
      StringRef(Allocation.Name).ends_with("calloc") ||
      Allocation.Name == "make_unique" ||
      ((Allocation.Is == Node::Construct || Allocation.Name == "resize") &&
       (Args.size() == 1 || isOneOf(E.text(*Args[1]), {"0", "'\\0'"})));
  return Zeroes ? E.surround(*Length, "", " + 1")
                : E.refuse("the allocation does not clear its memory");
}

bool roomForTerminator(Editor &E) {
  const Node *Fetch = E.call();
  const Node *Allocation = E.at(E.Wanted.Made, Node::Call);
  const Node *Buffer = variableBehind(E.at(E.Wanted.Subject));
  if (!Fetch || !Allocation || !Buffer || !inSameFunction(*Allocation, *Fetch))
    return E.refuse(FarAway);
  if (E.isPython() || isLengthVisible(E, *Buffer, *Fetch))
    return E.refuse("the buffer's length shows in later code");
  return addSpareByte(E, *Allocation);
}

} // namespace cujit::fix
