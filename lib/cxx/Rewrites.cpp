#include "lib/cxx/Rewrites.h"
#include "lib/cxx/HiddenUses.h"
#include "lib/cxx/Outline.h"
#include "lib/fix/Patterns.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cujit::cxx {

using namespace fix;

/// The declaration statement, if it declares this variable and no other.
static const Node *soleDeclaration(const Node *Variable) {
  const Node *Statement = Variable ? Variable->Parent : nullptr;
  return Statement && Statement->Is == Node::Declaration &&
                 Statement->Children.size() == 1 && !Statement->FromMacro
             ? Statement
             : nullptr;
}

/// Whether the pointer is kept somewhere that may outlast its storage.
static bool isKept(const Node &Mention) {
  const Node &Outer = *Mention.withCasts()->Parent;
  const Node *Call = callTaking(Mention);
  return Outer.Is == Node::Return || Outer.Is == Node::List ||
         (targetOf(Mention) && targetOf(Mention)->Type != "string") ||
         (Call && isOneOf(Call->Name,
                          {"push_back", "emplace_back", "emplace", "insert"}));
}

/// Whether a pointer is computed from \p Use, as `p = strstr(text, x)` does.
static bool leadsToPointer(const Node *Use) {
  for (const Node *At = Use; At != Use->statement(); At = At->Parent)
    if (const Node *Target = targetOf(*At); Target && Target->Type == "T*")
      return true;
  return false;
}

static bool becomeVector(Editor &E, const Node &Array,
                         llvm::ArrayRef<const Node *> Uses) {
  E.include("vector", *Array.enclosing(Node::Function));
  return Array.Type == "array" || llvm::all_of(Uses, [&](const Node *Use) {
           return Use->Parent->Is == Node::Index ||
                  (!Use->FromMacro && E.surround(*Use, "", ".data()"));
         });
}

static bool freeAfterUse(Editor &E, const Node &Array, const Node &Block,
                         llvm::ArrayRef<const Node *> Uses, unsigned From) {
  const Node &Last = *Uses.back()->ancestorIn(Block);
  const bool Leaves = Block.find([&](const Node &N) {
    return (N.Is == Node::Return || N.Is == Node::Jump ||
            N.Is == Node::Label) &&
           !N.FromMacro && N.Begin >= From && N.Begin < Last.End;
  });
  if (Leaves)
    return E.refuse(
        "the block is left while the buffer is in use, so it would leak");
  E.include("stdlib.h", *Array.enclosing(Node::Function));
  return E.insertAfter(Last, {"free(" + Array.Name + ");"});
}

static bool replaceArray(Editor &E, const Node &Fetch, const Node &Array) {
  E.Result.Done = Kind::ReplaceArray;
  const Node *Declaration = soleDeclaration(&Array);
  const std::vector<const Node *> Uses = mentionsFrom(Array);
  const StringRef Written = E.text(Declaration ? *Declaration : Array);
  if (!Declaration || Declaration->Parent->Is != Node::Block ||
      Array.IsStatic || Uses.empty() || !inSameFunction(Array, Fetch) ||
      !(Written.starts_with("char ") ||
        Written.starts_with("std::array<char,")) ||
      Array.find([&](const Node &N) {
        return N.Is == Node::Text && E.text(N) != "\"\"";
      }))
    return E.refuse(
        "the array is not a plain local one of the function that fills it");
  if (llvm::any_of(Uses, [](const Node *Use) {
        return Use->Parent->Name == "&" || (Use->Type == "T[]" && isKept(*Use));
      }))
    return E.refuse("a pointer to the array is kept");
  if (!llvm::all_of(Uses, [](const Node *Use) {
        return Use->Decays || Use->Parent->Is == Node::Index ||
               !memberUsedOn(*Use).empty();
      }))
    return E.refuse("the array is also used as a whole");
  // No jump may pass the new variable's initialisation.
  if (llvm::any_of(Declaration->Parent->Children,
                   [](const Node *N) { return N->Is == Node::Label; }))
    return E.refuse("the array's block has labels");
  if (!usesIgnoreSize(E, Array, Array, Fetch))
    return false;

  // It stays where it is if the size is known there, else moves to the fetch.
  const auto Known = queriedSize(E, E.Wanted.Query);
  const Node &Own = *Fetch.statement();
  const bool Stays = (Known && Known->holdsAt(*Declaration)) ||
                     E.Text.slice(Declaration->End, Own.Begin).trim().empty();
  const Node &Place = Stays ? *Declaration : Own;
  if (Own.Is == Node::If && !Own.FromMacro && !Own.child(0)->contains(Fetch))
    return E.refuse("the array is also used where nothing is fetched");
  // The new buffer may end sooner than the array did.
  if ((E.Lang == ir::Language::C || !Stays) &&
      llvm::any_of(Uses, leadsToPointer))
    return E.refuse("a pointer to the array is kept");
  if (!Stays &&
      (!Own.contains(*Uses.front()) || !Own.Parent->contains(*Uses.back())))
    return E.refuse("the array is used where its size is not yet known");
  std::vector<std::string> Query;
  auto Size = obtainSize(E, Fetch, Place, Query);
  if (!Size)
    return false;
  *Size += E.Wanted.Amount ? " + 1" : "";
  std::vector<std::string> Lines{"std::vector<char> " + Array.Name + "(" +
                                 *Size + ");"};
  if (E.Lang == ir::Language::C)
    Lines = {"char *" + Array.Name + " = calloc(" + *Size + ", 1);",
             "if (!" + Array.Name + ")", E.indentStep(Place) + "abort();"};
  const std::string Break = (E.newline() + E.indentAt(Place.Begin)).str();
  if (!E.insertBefore(Place, Query) ||
      !(Stays ? E.replace(*Declaration, llvm::join(Lines, Break))
              : E.remove(*Declaration) &&
                    E.insertBefore(Own, Lines, Change::Replace)))
    return false;
  return E.Lang == ir::Language::C
             ? freeAfterUse(E, Array, *Place.Parent, Uses, Place.Begin)
             : becomeVector(E, Array, Uses);
}

static bool newArray(Editor &E, const Node &New) {
  E.Result.Done = Kind::NewArray;
  const Node *Pointer = targetOf(New);
  const auto Size = queriedSize(E, E.Wanted.Query);
  if (!Pointer || Pointer->Type != "T*" || !New.child(0) || New.FromMacro ||
      !Size ||
      !StringRef(E.text(*New.child(0))).starts_with(Size->Expression) ||
      E.text(*New.child(0)).contains('-') || !E.text(New).ends_with(")"))
    return false;
  for (const Node *Use : mentionsFrom(*Pointer, New.End)) {
    if (isKept(*Use))
      return E.refuse("other code deletes the buffer");
    if (const Node &Delete = *Use->Parent;
        Delete.Is == Node::Delete && Delete.Name.empty()) {
      if (Delete.FromMacro)
        return false;
      const unsigned Keyword = Delete.Begin + E.text(Delete).find("delete") +
                               StringRef("delete").size();
      E.replace(Keyword, Keyword, "[]");
    }
  }
  const unsigned Open = New.Begin + E.text(New).find('(');
  E.replace(Open, Open + 1, "[");
  E.replace(New.End - 1, New.End, "]");
  return true;
}

static bool sizeBuffer(Editor &E) {
  const Node *Fetch = E.call();
  const Node *Buffer = variableBehind(E.at(E.Wanted.Subject));
  const Node *Declared = Buffer ? declarationOf(*Buffer) : nullptr;
  if (Fetch && Declared &&
      (Declared->Type == "T[]" || Declared->Type == "array"))
    return replaceArray(E, *Fetch, *Declared);
  const Node *Made = E.at(E.Wanted.Made, Node::New);
  return Made && Made->Is == Node::New && Made->Name.empty()
             ? newArray(E, *Made)
             : rewriteCommon(E);
}

static bool writableString(Editor &E, bool HasMutableData) {
  const Node *View = E.at(E.Wanted.Made, Node::Call);
  const Node *String = View && !View->FromMacro ? receiverOf(*View) : nullptr;
  if (!String || !E.call() ||
      (String->Is != Node::Identifier && String->Is != Node::Member))
    return false;
  const bool ThroughPointer = String->Type == "T*";
  if (ThroughPointer && (!declarationOf(*String) ||
                         E.text(*declarationOf(*String)).contains("const")))
    return E.refuse("the string belongs to a caller that passed it as const");
  if (String->IsConst && !ThroughPointer) {
    const Node *Declared = declarationOf(*String);
    const size_t Const =
        Declared
            ? E.text(*Declared).split(Declared->Name + "(").first.find("const ")
            : StringRef::npos;
    if (!soleDeclaration(Declared) || Declared->Type != "string" ||
        Declared->IsStatic || Const == StringRef::npos)
      return E.refuse("the string is const, and is not a local one");

    E.replace(Declared->Begin + Const,
              Declared->Begin + Const + StringRef("const ").size(), "");
  }
  const std::string Name = E.text(*String).str();
  const Node *Whole = View->withCasts();
  if (Whole->FromMacro || E.text(*Whole).contains("unsigned") ||
      E.text(*Whole).contains("int"))
    Whole = View;
  if (HasMutableData)
    return E.replace(*Whole, Name + (ThroughPointer ? "->data()" : ".data()"));
  return E.replace(*Whole,
                   ThroughPointer ? "&(*" + Name + ")[0]" : "&" + Name + "[0]");
}

static bool copyName(Editor &E) {
  const Node *Call = E.call();
  const Node *Name = Call ? variableBehind(Call->Children.back()) : nullptr;
  if (!Name || Name->Is != Node::Identifier || Name->Type != "T*" ||
      E.Lang != ir::Language::Cxx || Call->Children.back()->Name != "&" ||
      (Call->statement()->Is == Node::If && !Call->statement()->FromMacro &&
       Call->statement()->mentions(*Name).size() > 1))
    return false;
  const Node &Statement = *Call->statement();
  // An unchecked call may leave the pointer unset, and the copy would read it.
  if (targetOf(*Call) && !Statement.FromMacro)
    return E.refuse("the call's status is checked in a later statement");
  if (llvm::any_of(mentionsFrom(*Name, Call->End), [&](const Node *Use) {
        return !Statement.Parent->contains(*Use) || isKept(*Use);
      }))
    return E.refuse("the name is used where a local copy would be gone");
  const std::string Copy =
      E.freshName(*Call->enclosing(Node::Function), Name->Name + "_copy");
  E.include("string", *Call->enclosing(Node::Function));
  return E.insertAfter(Statement,
                       {"const std::string " + Copy + " = " + Name->Name + ";",
                        Name->Name + " = " + Copy + ".c_str();"});
}

static bool passValue(Editor &E) {
  const Node *Given = E.at(E.Wanted.Subject);
  const Node *Address = Given ? Given->withoutCasts() : nullptr;
  if (!Address || Address->Name != "&" || Address->FromMacro ||
      Address->child(0)->Type != "integer" || !Address->child(0)->Identity)
    return false;
  const Node &Number = *Address->child(0);
  const Node *Declared = declarationOf(Number);
  if (!Declared ||
      llvm::any_of(mentionsFrom(Number, Address->End), [](const Node *Use) {
        return Use->mayBeWritten() && Use->Parent->Name != "&";
      }))
    return E.refuse("the variable may change after its address is taken");
  const Node *Values =
      Given->Parent->Is == Node::List ? targetOf(*Given->Parent) : nullptr;
  if (Values && llvm::any_of(mentionsFrom(*Values), [](const Node *Use) {
        const Node *Reader = Use->Parent->withCasts()->Parent;
        return Use->Parent->Is == Node::Index && Reader->Is == Node::Unary &&
               Reader->Name == "*";
      }))
    return E.refuse("later code reads the option through the pointer");
  const StringRef Name = E.text(Number);
  if (E.Lang == ir::Language::C)
    return E.replace(*Address->withCasts(), "(void *)(size_t)" + Name);
  const bool IsWide = E.text(*Declared).contains("size_t ") ||
                      E.text(*Declared).contains("intptr_t ");
  return E.replace(
      *Address->withCasts(),
      "reinterpret_cast<void *>(" +
          (IsWide ? Name.str() : ("static_cast<size_t>(" + Name + ")").str()) +
          ")");
}

static bool addTerminator(Editor &E) {
  const Node *Call = E.call();
  const Node *Text = variableBehind(E.at(E.Wanted.Subject));
  const Node *Declared = Text ? declarationOf(*Text) : nullptr;
  if (!Call || !Declared)
    return E.refuse("the text is made elsewhere");
  if (Declared->Type == "vector") {
    const Node *Loop = Call->statement()->enclosing(Node::Loop);
    if (Declared->IsConst || !mentionsFrom(*Text, Call->End).empty() ||
        (Loop && !Loop->FromMacro && !Loop->contains(*Declared)) ||
        !soleDeclaration(Declared))
      return E.refuse("other code would see the added byte");
    return E.insertBefore(*Call->statement(),
                          {Text->Name + ".push_back('\\0');"});
  }
  if (const Node *List = Declared->child(0); Declared->Type == "T[]" && List &&
                                             List->Is == Node::List &&
                                             !List->FromMacro) {
    const bool SizeShows = E.Tree.root()->find([&](const Node &N) {
      return N.Name == "sizeof" && !N.mentions(*Text).empty() &&
             !Call->contains(N);
    });
    if (!E.Text.slice(Declared->Begin, List->Begin).contains("[]") ||
        SizeShows || List->Children.empty())
      return E.refuse("other code relies on the array's length");
    return E.surround(*List->Children.back(), "", ", 0");
  }
  const Node *Allocation = E.at(E.Wanted.Made, Node::Call);
  return Allocation && Declared->Type != "T[]" && addSpareByte(E, *Allocation);
}

static bool declareTempPath(Editor &E, const Node &Name, StringRef New) {
  const Node *Declared = declarationOf(Name);
  if (!Declared || (Declared->Type != "string" && Declared->Type != "T*") ||
      Declared->FromMacro || Declared->IsStatic ||
      (Name.Is == Node::Member &&
       (Name.child(0) && E.text(*Name.child(0)) != "this")))
    return E.refuse("there is no place for a second variable beside the name");
  const StringRef Written = E.text(*Declared);
  const StringRef Type = Written.take_front(
      Written.split('=').first.split('{').first.split('(').first.rfind(
          Declared->Name));
  const StringRef Null = E.Lang == ir::Language::C ? " = NULL;" : " = nullptr;";
  const std::string Line =
      (Type + New + (Declared->Type == "T*" ? Null : ";")).str();
  if (Declared->Parent->Is == Node::Function)
    return E.insertBefore(*Declared->Parent->Children.back()->child(0), Line);
  if (Name.Is == Node::Identifier)
    return soleDeclaration(Declared) && !Type.contains("auto") &&
           E.insertAfter(*Declared->Parent, Line);
  Node Field = *Declared;
  Field.End = E.Text.find(';', Field.End) + 1;
  return E.insertAfter(Field, Line);
}

namespace {

class CxxRewriter : public Rewriter {
public:
  CxxRewriter(Edition Standard, std::unique_ptr<Places> Source,
              std::vector<const clang::DeclaratorDecl *> Declarations)
      : Standard(Standard), Source(std::move(Source)),
        Declarations(std::move(Declarations)) {}

  llvm::Expected<Rewrite> spell(const Repair &Wanted) override {
    const StringRef Path = Wanted.Call.Path;
    auto &[Tree, Added] = Files[Path];
    if (!Tree.root())
      buildOutline(Tree, *Source, Path, Declarations);
    Editor E(Wanted,
             Standard == Edition::C ? ir::Language::C : ir::Language::Cxx, Tree,
             text(Path), Added);
    return E.finish(
        rewrite(E) &&
        (!affectsHiddenUse(E) ||
         E.refuse("code that this build leaves out is affected too")));
  }

  StringRef text(StringRef Path) override { return Source->text(Path); }

private:
  bool rewrite(Editor &E) const {
    switch (E.Wanted.What) {
    case Kind::SizeFromQuery:
      return sizeBuffer(E);
    case Kind::WritableString:
      return writableString(E, Standard == Edition::Cxx17);
    case Kind::CopyName:
      return copyName(E);
    case Kind::OptionValue:
      return passValue(E);
    case Kind::AddTerminator:
      return addTerminator(E);
    case Kind::SeparateTempPath:
      return separateTempPath(E, [&](const Node &Name, StringRef New) {
        return declareTempPath(E, Name, New);
      });
    default:
      return rewriteCommon(E);
    }
  }

  Edition Standard;
  std::unique_ptr<Places> Source;
  std::vector<const clang::DeclaratorDecl *> Declarations;
  llvm::StringMap<std::pair<Outline, Additions>> Files;
};

} // namespace

std::shared_ptr<Rewriter>
makeRewriter(Edition Standard, std::unique_ptr<Places> Source,
             std::vector<const clang::DeclaratorDecl *> Declarations) {
  return std::make_shared<CxxRewriter>(Standard, std::move(Source),
                                       std::move(Declarations));
}

} // namespace cujit::cxx
