#include "lib/fix/Extents.h"
#include "lib/fix/Printing.h"
#include "lib/fix/Uses.h"

namespace cujit::fix {

const Node *soleSourceOf(Editor &E, const Retrieval &Fetch, const Node &Use) {
  const Node *Call = E.call(Fetch.Call);
  if (!Call)
    return nullptr;
  const Node *Buffer = variableBehind(E.at(Fetch.Destination));
  if (Buffer && Call->Api == Fetch.Api && E.flow(*Call).dominates(*Call, Use) &&
      llvm::none_of(usesOf(E.Code, *Buffer), [&](const fix::Use &U) {
        const bool Changes = U.How == Use::Fill || U.How == Use::Written;
        return Changes && !U.By->coincides(*Call) &&
               E.flow(*Call).reaches(*U.Mention, Use, Call);
      }))
    return Buffer;
  E.refuse(quoted(Use) + " may handle other data too");
  return nullptr;
}

const Node *countOperand(const Node &Copy) {
  if (Copy.Is == Node::Index)
    return Copy.child(1)->Is == Node::Slice &&
                   !Copy.child(1)->child(1)->text().empty()
               ? Copy.child(1)->child(1)
               : nullptr;
  if (Copy.Is == Node::Construct)
    return (Copy.Holds == Type::String || Copy.Holds == Type::Vector) &&
                   Copy.Children.size() == 2
               ? Copy.child(1)
               : nullptr;
  const models::Function *Model = modelOf(Copy);
  return Model &&
                 Model->Roles.contains(
                     static_cast<char>(models::Role::Bytes)) &&
                 Model->role(0) != models::Role::Written
             ? operandOf(Copy, *Model, models::Role::Count)
             : nullptr;
}

static const Node *streamOf(const Node &Write) {
  if (Write.Library == "ostream::<<") {
    const Node *Left = Write.child(0);
    return Left->Library == Write.Library ? streamOf(*Left) : Left;
  }
  const models::Function *Model = modelOf(Write);
  const Node *Stream =
      Model ? operandOf(Write, *Model, models::Role::Stream) : nullptr;
  return Stream ? Stream : receiverOf(Write);
}

/// The mode with which the stream is opened, if that does not empty the file.
static const Node *appendingModeOf(const Node &Stream) {
  std::vector<const Node *> Openings{&Stream};
  if (Stream.Identity)
    for (const Node *Each : mentionsOf(Stream))
      Openings.push_back(Each->statement());
  if (Stream.Identity)
    for (const Node *Each : definitionsOf(Stream))
      Openings.push_back(Each->Is == Node::Variable ? Each : Each->Parent);
  auto IsMode = [](const Node &N) {
    const llvm::StringRef Mode = literalText(&N).value_or("");
    return isOneOf(N.Name, {"app", "ate", "O_APPEND"}) ||
           (!Mode.empty() &&
            Mode.find_first_not_of("abt+re") == llvm::StringRef::npos &&
            (Mode[0] == 'a' || Mode.starts_with("r+") ||
             Mode.starts_with("rb+")));
  };
  for (const Node *Each : Openings)
    if (const Node *Mode = Each ? Each->find(IsMode) : nullptr)
      return Mode;
  return nullptr;
}

bool isSoleWrite(Editor &E, const Node &Write, bool MayBeCallers) {
  if (Write.withCasts()->Parent->Is != Node::Statement)
    return E.refuse("the result of " + quoted(Write) + " is used");
  const Node *Stream = streamOf(Write);
  if (const Node *Mode = Stream ? appendingModeOf(*Stream) : nullptr)
    return E.refuse(quoted(*Mode->Parent) + " keeps what the file held before");
  // A file that is opened for this call alone.
  if (Stream && Stream->Is != Node::Identifier && Stream->Is != Node::Member)
    return true;
  if (Write.Library == "pathlib.Path().write_bytes" ||
      isOneOf(Write.Name, {"write_bytes", "write_text"}))
    return true;
  const Node *Declared = Stream ? declarationOf(*Stream) : nullptr;
  if (!Stream ||
      (!MayBeCallers && (!Stream->IsLocal ||
                         (Declared && Declared->Parent->Is == Node::Function))))
    return E.refuse("other code may write to the same file as " +
                    quoted(Write));
  for (const Node *Each : mentionsOf(*Stream)) {
    const Node *Call =
        methodCallOn(*Each) ? methodCallOn(*Each) : callTaking(*Each);
    if (Write.contains(*Each) || isDefinition(*Each) || isTested(*Each) ||
        (Call && isOneOf(Call->Name, {"close", "fclose", "flush", "fflush",
                                      "is_open", "good", "fail", "ferror"})))
      continue;
    // Constant text before it cannot depend on its length.
    const Node *Statement = Each->statement();
    const bool IsConstant = Statement && !Statement->find([&](const Node &N) {
      return N.Is == Node::Hidden ||
             (N.Is == Node::Identifier && N.Library.empty() &&
              N.Holds != Type::Function && N.Identity != Stream->Identity);
    });
    if (!IsConstant ||
        E.flow(Write).reaches(Write, *Each, definitionsOf(*Stream)))
      return E.refuse(quoted(Statement ? *Statement : *Each) +
                      " may depend on how much is written");
  }
  return !E.flow(Write).reaches(Write, *Stream, definitionsOf(*Stream)) ||
         E.refuse(quoted(Write) + " writes several records to one file");
}

bool isComputedOnce(Editor &E, const Node &Count) {
  const Node *Again = Count.function()->find([&](const Node &N) {
    if (N.Is == Node::Hidden)
      return N.text().contains(Count.text());
    return N.Is == Count.Is && !N.coincides(Count) && N.text() == Count.text();
  });
  return !Again || E.refuse(quoted(*Again->Parent) + " depends on " +
                            quoted(Count) + " too");
}

} // namespace cujit::fix
