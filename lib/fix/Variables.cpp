#include "lib/fix/Variables.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cujit::fix {

static bool isLeading(const Node *Statement) {
  return Statement->Is == Node::Declaration || Statement->Is == Node::Hidden;
}

bool declaresFirst(Editor &E) {
  return E.Code.edition() == Edition::C &&
         !E.file().root().find([&](const Node &N) {
           if (N.Is != Node::Declaration || N.FromMacro || !N.function() ||
               !E.file().armOf(N).covers(*N.function()))
             return false;
           const Nodes Block = N.Parent->Children;
           return N.Parent->Is != Node::Block ||
                  !std::all_of(Block.begin(), llvm::find(Block, &N), isLeading);
         });
}

bool canDeclareAt(Editor &E, const Node &Statement) {
  const Node &Block = *Statement.Parent;
  if (E.isPython())
    return true;
  if (Block.Is != Node::Block)
    return E.refuse(quoted(Statement) + " is not in a block of its own");
  const Node *Label = Block.find([&](const Node &N) {
    const Node *Switch = N.Name.empty() ? N.enclosing(Node::Switch) : nullptr;
    return N.Is == Node::Label && N.Begin > Statement.Begin &&
           !(Switch && Block.contains(*Switch));
  });
  return !Label || E.Code.edition() == Edition::C ||
         E.refuse("a jump to " + quoted(*Label) +
                  " would pass the new variable");
}

bool declare(Editor &E, const Node &Statement, const llvm::Twine &Declarator,
             const llvm::Twine &Value, Lines &Added) {
  const std::string Bare = Declarator.str();
  const std::string Whole = (Bare + " = " + Value + ";").str();
  const Node &Block = *Statement.Parent;
  if (Block.Is != Node::Block && Block.Is != Node::Label &&
      E.Code.edition() == Edition::C) {
    Added.push_back(Whole);
    return true;
  }
  if (!canDeclareAt(E, Statement))
    return false;
  const Node *Last = nullptr;
  const Node *First = nullptr;
  for (const Node *Each : Block.Children) {
    if (!isLeading(Each) || Each == &Statement) {
      First = Each;
      break;
    }
    if (Each->Is == Node::Declaration && E.file().armOf(*Each).covers(Block))
      Last = Each;
  }
  if (!declaresFirst(E) || (First == &Statement && Added.empty())) {
    Added.push_back(Whole);
    return true;
  }
  const bool IsConstant = llvm::all_of(Value.str(), llvm::isDigit);
  const Lines Declaration{IsConstant ? Whole : Bare + ";"};
  if (!IsConstant)
    Added.push_back(
        (Bare.substr(Bare.find_last_of(" *") + 1) + " = " + Value + ";").str());
  return Last ? E.insertAfter(*Last, Declaration)
              : E.insertBefore(*Block.child(0), Declaration);
}

/// Where a declarator starts, with its stars, after the type that all share.
static unsigned declaratorStart(Editor &E, const Node &Declared) {
  const Nodes All = Declared.Parent->Children;
  const StringRef Text = E.file().Text;
  if (All[0] != &Declared) {
    const unsigned After = (*std::prev(llvm::find(All, &Declared)))->End;
    return Text.find_first_not_of(", \t\r\n", After);
  }
  const StringRef Head = Declared.text().take_until(
      [](char C) { return StringRef("=([{").contains(C); });
  const StringRef Type = Head.take_front(Head.rfind(Declared.Name));
  const size_t Start = Type.rtrim(" *&").size();
  return Declared.Begin + Start + (Type.substr(Start).starts_with(" ") ? 1 : 0);
}

bool removeVariable(Editor &E, const Node &Declared) {
  if (Declared.FromMacro)
    return E.refuse("a macro declares '" + Declared.Name + "'");
  if (Declared.Is != Node::Variable)
    return E.remove(*Declared.statement());
  const Nodes All = Declared.Parent->Children;
  if (All.size() == 1)
    return E.remove(*Declared.Parent);
  const auto *Own = llvm::find(All, &Declared);
  if (Own != All.begin())
    return E.replace(Range{(*std::prev(Own))->End, Declared.End}, "");
  return E.replace(
      Range{declaratorStart(E, Declared), declaratorStart(E, *All[1])}, "");
}

/// Removes `#define Name value` from a file that nothing else reads.
static void removeMacro(Editor &E, StringRef Name) {
  const StringRef Text = E.file().Text;
  const size_t Begin = Text.find(("\n#define " + Name + " ").str());
  if (Begin == StringRef::npos || E.isHeader() || E.count(Name) != 2)
    return;
  const unsigned End = E.endOfLine(Begin + 1);
  if (!Text.slice(Begin, End).ends_with("\\") &&
      !Text.substr(End).contains("#include"))
    E.attempt([&] {
      const size_t Blank = Text.take_front(Begin).ends_with(E.newline()) &&
                                   Text.substr(End).starts_with(
                                       (E.newline() + E.newline()).str())
                               ? E.newline().size()
                               : 0;
      return E.replace(
          Range{static_cast<unsigned>(Begin),
                static_cast<unsigned>(End + E.newline().size() + Blank)},
          "\n");
    });
}

static bool removeUnusedAfter(Editor &E, std::vector<const Node *> &Dropped) {
  const Node &Newest = *Dropped.back();
  for (const Node *Name : Newest.findAll([](const Node &N) {
         return N.Is == Node::Identifier || N.FromMacro;
       })) {
    if (Name->FromMacro && !Name->Parent->coincides(*Name))
      removeMacro(E, Name->text());
    auto IsGone = [&](const Node *N) {
      return llvm::any_of(Dropped,
                          [&](const Node *Gone) { return Gone->contains(*N); });
    };
    const std::vector<const Node *> Definitions = definitionsOf(*Name);
    if (Definitions.empty() || IsGone(Definitions[0]) ||
        llvm::any_of(mentionsOf(*Name), [&](const Node *N) {
          return !IsGone(N) && !isDefinition(*N);
        }))
      continue;
    const Node &Declared = *Definitions[0];
    const Node *Value = Name->IsLocal ? soleValueOf(*Name) : Declared.child(0);
    const bool CanGo = Value && isPure(*Value) && Definitions.size() == 1;
    if (!Name->IsLocal) {
      if (!CanGo || !Declared.IsConst || E.isHeader() ||
          Declared.Parent->Is != Node::Declaration || E.count(Name->Name) != 2)
        continue;
    } else if (!CanGo) {
      if (E.isPython())
        continue;
      return E.refuse("'" + Name->Name + "' would be left unused");
    }
    Dropped.push_back(Declared.Is == Node::Variable ? &Declared
                                                    : Declared.Parent);
    if (!removeVariable(E, Declared) || !removeUnusedAfter(E, Dropped))
      return false;
  }
  return true;
}

bool removeUnusedAfter(Editor &E, const Node &Dropped) {
  std::vector<const Node *> All{&Dropped};
  return removeUnusedAfter(E, All);
}

} // namespace cujit::fix
