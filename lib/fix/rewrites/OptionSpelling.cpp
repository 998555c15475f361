// Takes one dash off an option that only libNVVM gets.
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

/// Whether \p Value, or a list that it is put in, goes to libNVVM and no
/// further.
static bool goesOnlyToNvvm(Editor &E, const Node &Value, unsigned Depth) {
  constexpr unsigned MaxVariables = 3;
  const Node *At = Value.withCasts();
  while (At->Parent->Is == Node::List || At->Parent->Is == Node::Construct ||
         (At->Parent->Is == Node::Unary && At->Parent->Name == "&"))
    At = At->Parent->withCasts();
  const Node *Method = methodCallOn(*At);
  if (Method && isOneOf(Method->Name, {"data", "c_str", "encode"}))
    return goesOnlyToNvvm(E, *Method, Depth);
  if (Method && isOneOf(Method->Name, {"size", "append", "push_back"}))
    return true;
  const Node *Call = callTaking(*At);
  if (Call && Call->Api)
    return Call->Api->Lib == api::Library::Nvvm;
  if (At->Parent->Name == "sizeof" || (Call && Call->Library == "builtins.len"))
    return true;
  const Node *Holder = targetOf(*At);
  if (Call && isOneOf(Call->Name, {"append", "push_back"}))
    Holder = receiverOf(*Call);
  if (Holder && Holder->Is == Node::Index)
    Holder = Holder->child(0);
  if (!Holder || !isPrivate(*Holder) || Depth == MaxVariables)
    return E.refuse(quoted(*At->Parent) + " may pass the option to other code");
  return llvm::all_of(mentionsOf(*Holder), [&](const Node *Each) {
    const bool IsStore = isDefinition(*Each) ||
                         (Each->Parent->Is == Node::Index &&
                          (Each->Parent->Parent->Name == "sizeof" ||
                           (Each->Parent->Parent->child(0) == Each->Parent &&
                            Each->Parent->Parent->Is == Node::Assign)));
    return IsStore || goesOnlyToNvvm(E, *Each, Depth + 1);
  });
}

bool spell(Editor &E, const OptionSpelling &R) {
  const Node *Made = E.call(R.Call) ? E.at(R.Option) : nullptr;
  const Node *Literal = Made ? Made->find(Node::Text) : nullptr;
  const size_t Dashes = Literal ? Literal->text().find_first_of("\"'") + 1 : 0;
  if (!Literal || Literal->FromMacro ||
      !Literal->text().substr(Dashes).starts_with("--"))
    return E.refuse("the option is not written out in this file");
  const auto Dash = static_cast<unsigned>(Literal->Begin + Dashes);
  return goesOnlyToNvvm(E, *Literal, 0) && E.replace(Range{Dash, Dash + 1}, "");
}

} // namespace cujit::fix
