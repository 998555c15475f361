// Rewrites that keep the right number of bytes of a retrieved output.
#include "lib/fix/Patterns.h"

using llvm::StringRef;

namespace cujit::fix {

static constexpr StringRef AlsoForOthers =
    "the same code may handle other outputs too";

/// Whether \p Use sees only what \p Fetch wrote, whatever the path.
static bool handlesOnly(const Editor &E, const Node &Fetch, const Node &Use) {
  const Node *Buffer = variableBehind(Fetch.Children.back());
  return E.Wanted.Api && Buffer && dominates(Fetch, Use) &&
         !isFilledElsewhere(*Buffer, Fetch);
}

/// The operand that says how many bytes a copy or a write takes.
static const Node *countOperand(const Editor &E, const Node &Copy) {
  if (Copy.Is == Node::Index)
    return Copy.child(1)->Is == Node::Slice &&
                   Copy.child(1)->child(1)->End > Copy.child(1)->child(1)->Begin
               ? Copy.child(1)->child(1)
               : nullptr;
  const llvm::ArrayRef<const Node *> Args = argumentsOf(Copy);
  if (Copy.Name == "fwrite" && Args.size() == 4)
    return isNumber(E, Args[2], "1") ? Args[1] : Args[2];
  const bool Copies =
      (Copy.Is == Node::Construct && Copy.Type == "string") ||
      (Copy.Is == Node::Call &&
       isOneOf(Copy.Name, {"write", "assign", "append", "string_at"}));
  return Copies && Args.size() >= 2 ? Args.back() : nullptr;
}

static bool popFromString(Editor &E, const Node &Fetch) {
  const Node *Buffer = variableBehind(Fetch.Children.back());
  const Node &Statement = *Fetch.statement();
  if (!Buffer || Buffer->Type != "string" ||
      Statement.mentions(*Buffer).size() > 1 || Statement.Is == Node::Return ||
      !E.Wanted.Exact || !E.Wanted.Api)
    return false;
  if (llvm::any_of(mentionsFrom(*Buffer, Fetch.End), [](const Node *Use) {
        return isOneOf(memberUsedOn(*Use),
                       {"size", "length", "resize", "pop_back", "back", "end",
                        "erase", "substr"}) ||
               Use->Parent->Is == Node::Index;
      }))
    return E.refuse("later code counts on the string's present length");
  return E.insertAfter(Statement, {(E.text(*Buffer) + ".pop_back();").str()});
}

/// The expression, dominated by the fetch, that gives \p Subject its text.
static const Node *textExpression(const Editor &E, const Node &Fetch,
                                  const Node *Subject) {
  if (Subject && !Subject->mayBeWritten() && handlesOnly(E, Fetch, *Subject) &&
      inSameFunction(Fetch, *Subject))
    return Subject;
  const Node *Buffer = variableBehind(Fetch.Children.back());
  const std::vector<const Node *> Later =
      Buffer ? mentionsFrom(*Buffer, Fetch.End) : std::vector<const Node *>();
  const Node *Only = Later.size() == 1 ? Later[0] : nullptr;
  if (Only && memberUsedOn(*Only) == "raw")
    Only = Only->Parent;
  return Only && memberUsedOn(*Only) == "decode" && handlesOnly(E, Fetch, *Only)
             ? Only
             : nullptr;
}

/// Whether the count is itself stored, as in a file that starts with it.
static bool isRecorded(const Node &Count, const Node &Fetch) {
  return Count.Identity &&
         llvm::any_of(mentionsFrom(Count, Fetch.End), [](const Node *Use) {
           const Node *Taker =
               Use->Parent->Name == "&" ? callTaking(*Use->Parent) : nullptr;
           return Taker && !api::findFunction(Taker->Name);
         });
}

bool dropTerminator(Editor &E) {
  const Node *Fetch = E.call();
  if (!Fetch)
    return false;
  const Node *Copy = E.at(E.Wanted.Made, Node::Call);
  if (const Node *Count = Copy && Copy->Begin > Fetch->Begin
                              ? countOperand(E, *Copy)
                              : nullptr) {
    if (!handlesOnly(E, *Fetch, *Copy))
      return E.refuse(AlsoForOthers);
    const bool IsCompared = isOneOf(Copy->Name, {"fwrite", "write"}) &&
                            Copy->Parent->Is != Node::Statement;
    if (IsCompared || isRecorded(*Count, *Fetch) || !E.Wanted.Exact ||
        Count->Is == Node::Other)
      return E.refuse("the count is used for more than the copy");
    return E.surround(*Count, "", " - 1");
  }
  if (!E.isPython())
    return popFromString(E, *Fetch);
  const Node *Text = textExpression(E, *Fetch, E.at(E.Wanted.Subject));
  if (!Text || Text->Is == Node::Binary || Text->Is == Node::Other ||
      Text->Is == Node::Cast)
    return E.refuse(AlsoForOthers);
  if (const Node *Write = callTaking(*Text);
      Write && Write->Name == "write" && Write->Parent->Is != Node::Statement)
    return E.refuse("the count is used for more than the copy");
  return E.surround(*Text, "", "[:-1]");
}

static bool keepLastByte(Editor &E, const Node &Use) {
  const Node *Less = Use.find([&](const Node &N) {
    return N.Is == Node::Binary && N.Name == "-" &&
           isNumber(E, N.child(1), "1");
  });
  if (Less && !Less->FromMacro) {
    E.replace(Less->child(0)->End, Less->End, "");
    return !E.text(*Less).starts_with("(");
  }
  if (isOneOf(Use.Name, {"pop_back", "pop", "del"}) &&
      (Use.Parent->Is == Node::Statement || Use.Name == "del"))
    return E.remove(*Use.statement());
  const bool DropsEnd =
      Use.Is == Node::Index && isOneOf(E.text(*Use.child(1)), {":-1", "0:-1"});
  if (!DropsEnd && !isOneOf(Use.Name, {"rstrip", "strip"}))
    return false;
  // A slice is a copy, and of a ctypes array it is bytes.
  if (DropsEnd && !callTaking(Use) && Use.child(0)->Is == Node::Identifier)
    return E.replace(*Use.child(1), ":");
  E.replace((DropsEnd ? Use.child(0) : receiverOf(Use))->End, Use.End,
            DropsEnd && callTaking(Use) && callTaking(Use)->Name != "bytes"
                ? "[:]"
                : "");
  return true;
}

static bool passSize(Editor &E, const Node &Use) {
  if (Use.Is == Node::Member && Use.Name == "value" && E.Wanted.Amount == 0) {
    E.replace(Use.End - Use.Name.size(), Use.End, "raw");
    return true;
  }
  const auto Size = queriedSize(E, E.Wanted.Query);
  const Node *Pointer = E.at(E.Wanted.Subject);
  if (!Size || !Size->holdsAt(Use) || !Pointer)
    return E.refuse("the output's size is not kept in a variable here");
  if (Use.Name == "strlen")
    return E.replace(Use, Size->Expression);
  if (E.Lang == ir::Language::Cython &&
      Pointer->withoutCasts()->Is != Node::Binary &&
      (Use.Is == Node::Cast || Use.Is == Node::Return))
    return E.surround(*Pointer->withoutCasts(), "",
                      "[:" + Size->Expression + "]");
  const Node *Taker = callTaking(*Pointer);
  const bool IsWritten =
      Taker && (Taker->Begin != Pointer->Begin) &&
      !E.Text.slice(Taker->Begin, Pointer->Begin).contains('=');
  if (IsWritten && argumentsOf(*Taker).size() == 1 &&
      (Taker->Type == "string" ||
       isOneOf(Taker->Name, {"string_at", "assign", "append"})))
    return E.surround(*Pointer->withCasts(), "", ", " + Size->Expression);
  const bool Converts =
      Taker ? Taker->Is == Node::Construct && Taker->Type == "string"
            : Use.Is == Node::Assign && Use.child(0)->Type == "string";
  return Converts && E.surround(*Pointer->withCasts(), "std::string(",
                                ", " + Size->Expression + ")");
}

bool useFullSize(Editor &E) {
  const Node *Fetch = E.at(E.Wanted.Other, Node::Call);
  const Node *Use = E.at(E.Wanted.Call, Node::Call);
  if (!Fetch || !Use || Use->FromMacro || Fetch->FromMacro ||
      !handlesOnly(E, *Fetch, *Use))
    return E.refuse(AlsoForOthers);
  return E.Wanted.Exact ? passSize(E, *Use) : keepLastByte(E, *Use);
}

} // namespace cujit::fix
