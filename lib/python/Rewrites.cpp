#include "lib/python/Rewrites.h"
#include "lib/fix/Patterns.h"
#include "lib/python/Outline.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace cujit::python {

using namespace fix;

/// Whether this use gives the same result for a bytearray as for bytes.
static bool treatsBothAlike(const Node &Use) {
  const Node *At = &Use;
  while (
      At->Parent->Is == Node::Index ||
      isOneOf(memberUsedOn(*At), {"strip", "rstrip", "split", "partition"})) {
    if (At->Parent->Is == Node::Index && At->Parent->child(0) != At)
      return false;
    At = At->Parent->Is == Node::Index ? At->Parent : At->Parent->Parent;
  }
  const Node *Call = callTaking(*At);
  return memberUsedOn(*At) == "decode" ||
         (Call && isOneOf(Call->Name, {"len", "bytes"}));
}

/// Cython refuses a bytearray in a variable that is declared as bytes.
static bool widenDeclaration(Editor &E, const Node &Buffer) {
  for (const Node *Mention : mentionsFrom(Buffer)) {
    const StringRef Before = E.lineBefore(Mention->Begin);
    if (!Before.contains("bytes ") || Before.contains('='))
      continue;
    if (!isOneOf(Before.trim(), {"cdef bytes", "bytes"}) ||
        E.Text.substr(Mention->End).ltrim(' ').starts_with(","))
      return E.refuse("the variable is declared as bytes along with others");
    const unsigned Type =
        Mention->Begin - Before.size() + Before.rfind("bytes");
    E.replace(Type, Type + StringRef("bytes").size(), "object");
  }
  return Buffer.Is == Node::Identifier ||
         E.refuse("the attribute may be declared as bytes");
}

/// Between its making and the fetch, the buffer may only be measured or pointed
/// to.
static bool isUntouchedUntil(Editor &E, const Node &Buffer, const Node &Made,
                             const Node &Fetch) {
  for (const Node *Use : mentionsFrom(Buffer, Made.End)) {
    const Node *Call = callTaking(*Use);
    const Node *With =
        Use->statement() ? Use->statement()->Parent->Parent : nullptr;
    const bool IsOtherFetch = Call && Call != &Fetch &&
                              api::findFunction(Call->Name) &&
                              !dominates(*Call, Fetch);
    if (Use->Begin >= Fetch.End || IsOtherFetch ||
        (Call && Call->Name == "len"))
      continue;
    if ((With && E.text(*With).starts_with("with nogil")) ||
        (Call && StringRef(Call->Name).starts_with("PyBytes")))
      return E.refuse(
          "the pointer is taken in a way that works for bytes only");
    const Node *Pointer = targetOf(*Use);
    const bool IsOption =
        Use->Parent->Is == Node::List && !E.Wanted.Api->Fetches;
    const bool IsPointedTo = Pointer && E.Lang == ir::Language::Cython &&
                             mentionsFrom(*Pointer, Fetch.End).empty();
    if (!Fetch.contains(*Use) && !IsOption && !IsPointedTo)
      return E.refuse("other code gets the bytes object before it is filled");
  }
  return true;
}

static bool makeWritable(Editor &E, const Node &Made, bool ThroughCtypes) {
  const Node *Length = E.Wanted.Exact ? lengthOperand(E, Made) : nullptr;
  const auto Prefix = ThroughCtypes ? E.ctypesPrefix("create_string_buffer")
                                    : std::optional<std::string>("");
  if (!Prefix)
    return false;
  const std::string Maker =
      ThroughCtypes ? *Prefix + "create_string_buffer(" : "bytearray(";
  if (Length) {
    // The length itself stays, so that another fix can change it.
    E.replace(Made.Begin, Length->Begin, Maker);
    E.replace(Length->End, Made.End, ")");
    return true;
  }
  if (const auto Size = queriedSize(E, E.Wanted.Query);
      E.Wanted.Exact && Size && Size->holdsAt(Made) && isPure(Made))
    return E.replace(Made, Maker + Size->Expression + ")");
  if (!ThroughCtypes)
    return E.surround(Made, Maker, ")");
  return isPure(Made) &&
         E.replace(Made, Maker + E.text(Made) + ", len(" + E.text(Made) + "))");
}

/// Whether only the statements of its own function can see the variable.
static bool isPrivate(const Editor &E, const Node &Buffer) {
  const Node &Function = *Buffer.enclosing(Node::Function);
  return Buffer.Is == Node::Identifier && Function.Parent &&
         llvm::none_of(
             llvm::ArrayRef<StringRef>{"global ", "nonlocal ", "locals(",
                                       "vars("},
             [&](StringRef Sign) { return E.text(Function).contains(Sign); }) &&
         llvm::all_of(mentionsFrom(Buffer), [&](const Node *Use) {
           return inSameFunction(*Use, Buffer);
         });
}

/// Whether code around \p Use gives `bytes` or `bytearray` another meaning.
static bool shadowsByteTypes(const Editor &E, const Node &Use) {
  const Node &Function = *Use.enclosing(Node::Function);
  const StringRef Parameters =
      Function.Parent
          ? E.Text.slice(Function.Begin, Function.Children.back()->Begin)
          : "";
  return llvm::Regex("[(,][[:space:]]*byte(s|array)[[:space:]]*[,:=)]")
             .match(Parameters) ||
         Function.find([](const Node &N) {
           return N.Is == Node::Identifier &&
                  isOneOf(N.Name, {"bytes", "bytearray"}) && N.mayBeWritten();
         });
}

static bool writableBytes(Editor &E) {
  const Node *Fetch = E.call();
  const Node *Made = E.at(E.Wanted.Made);
  if (!Fetch || !Made || !inSameFunction(*Made, *Fetch))
    return E.refuse(
        "the bytes object is not made in the function that fills it");
  const bool ThroughCtypes = E.Wanted.Binding == ir::Convention::Foreign ||
                             E.Wanted.Binding == ir::Convention::MaybeChecked;
  const Node *Buffer = targetOf(*Made);
  if (!Buffer || !Buffer->Identity ||
      Buffer->Parent->Parent->Is != Node::Statement)
    return E.refuse("the bytes object has more than one name or purpose");
  if (shadowsByteTypes(E, *Buffer))
    return E.refuse("a variable here hides the type bytes or bytearray");
  if (!isUntouchedUntil(E, *Buffer, *Made, *Fetch) ||
      (E.Lang == ir::Language::Cython && !widenDeclaration(E, *Buffer)) ||
      !makeWritable(E, *Made, ThroughCtypes))
    return false;

  // Cython enforces an annotation, and a type checker would object to it.
  if (llvm::Regex("^ *: *bytes *= *$")
          .match(E.Text.slice(Buffer->End, Made->Begin)))
    E.replace(Buffer->End, Made->Begin, " = ");

  // A retrieval on another branch fills the buffer too, and is no use of it.
  std::vector<const Node *> Later = mentionsFrom(*Buffer, Fetch->End);
  llvm::erase_if(Later, [&](const Node *Use) {
    const Node *Call = callTaking(*Use);
    return Call && api::findFunction(Call->Name) &&
           api::findFunction(Call->Name)->Fetches && !dominates(*Fetch, *Use);
  });
  if (isPrivate(E, *Buffer) && llvm::all_of(Later, [&](const Node *Use) {
        return !ThroughCtypes && treatsBothAlike(*Use);
      }))
    return true;
  if (!E.Wanted.Api->Fetches)
    return E.refuse(
        "the driver writes the log later, and its readers expect bytes");

  // It becomes bytes again after the statement that, on every path, fills it.
  const Node *Statement = Fetch->statement();
  while (Statement->Parent != Buffer->statement()->Parent && !Later.empty() &&
         (Statement->Parent->Parent->Is == Node::With ||
          !Statement->Parent->contains(*Later.back())) &&
         Statement->Parent->Parent->statement())
    Statement = Statement->Parent->Parent->statement();
  if (Statement->Is == Node::Return ||
      llvm::any_of(
          Later, [&](const Node *Use) { return Statement->contains(*Use); }) ||
      (Statement->Parent->Parent->Is == Node::Loop &&
       !Statement->Parent->contains(*Made)))
    return E.refuse("the buffer is used before it could become bytes again");
  const std::string Name = E.text(*Buffer).str();
  return E.insertAfter(
      *Statement,
      {Name + " = " + (ThroughCtypes ? Name + ".raw" : "bytes(" + Name + ")")});
}

static const Node *firstAfterDocstring(const Editor &E, const Node &Scope) {
  const std::vector<const Node *> &Body = Scope.Children.back()->Children;
  const auto Found = llvm::find_if(Body, [&](const Node *Each) {
    const bool IsDocstring =
        Each->Is == Node::Statement && Each->child(0)->Is == Node::Text;
    return !IsDocstring && E.lineBefore(Each->Begin).trim().empty();
  });
  return Found == Body.end() ? nullptr : *Found;
}

static bool declareTempPath(Editor &E, const Node &Name, StringRef New) {
  const Node *Scope =
      Name.enclosing(Name.Is == Node::Member ? Node::Class : Node::Function);
  if (Name.Is == Node::Member && (!Scope || E.text(*Name.child(0)) != "self" ||
                                  E.text(*Scope).contains("__slots__")))
    return E.refuse("there is no place for a second attribute beside the name");
  if (Name.Is == Node::Member && E.text(*Scope).starts_with("cdef")) {
    const auto Field =
        llvm::find_if(Scope->Children.back()->Children, [&](const Node *Each) {
          return E.text(*Each) == Name.Name;
        });
    if (Field == Scope->Children.back()->Children.end())
      return E.refuse("the class's fields are declared in another file");
    return E.insertAfter(**Field, {("cdef object " + New).str()});
  }
  const Node *First = firstAfterDocstring(E, *Scope);
  if (!First)
    return false;
  const StringRef Gap = Name.Is == Node::Member && First->Is != Node::Statement
                            ? E.newline()
                            : "";
  E.replace(First->Begin, First->Begin,
            New + " = None" + E.newline() + Gap + E.indentAt(First->Begin));
  return true;
}

namespace {

class PythonRewriter : public Rewriter {
public:
  explicit PythonRewriter(std::unique_ptr<Tree> Source, StringRef Path)
      : Source(std::move(Source)), Path(Path) {}

  llvm::Expected<Rewrite> spell(const Repair &Wanted) override {
    if (Wanted.Call.Path != Path)
      return llvm::createStringError("the code to change is in another file");
    if (!Syntax.root())
      buildOutline(Syntax, *Source, Identities);
    Editor E(Wanted,
             Source->IsCython ? ir::Language::Cython : ir::Language::Python,
             Syntax, Source->code(), Added);
    if (Wanted.What == Kind::WritableBytes)
      return E.finish(writableBytes(E));
    if (Wanted.What == Kind::SeparateTempPath)
      return E.finish(separateTempPath(E, [&](const Node &Name, StringRef New) {
        return declareTempPath(E, Name, New);
      }));
    return E.finish(rewriteCommon(E));
  }

  StringRef text(StringRef) override { return Source->code(); }

  Location locate(const ir::Span &Where) const override {
    if (!Source->Cells || Where.Path != Path)
      return Rewriter::locate(Where);
    return {Path.str(), Source->Cells->fileOffset(Where.Begin),
            Source->Cells->fileOffset(Where.End)};
  }

  std::optional<Edit> fileEdit(const ir::Span &Where,
                               StringRef Text) const override {
    if (!Source->Cells)
      return Rewriter::fileEdit(Where, Text);
    const auto InJson = Source->Cells->fileEdit(Where.Begin, Where.End, Text);
    return InJson ? std::optional(Edit{{Path.str(), InJson->Begin, InJson->End},
                                       InJson->Text})
                  : std::nullopt;
  }

private:
  std::unique_ptr<Tree> Source;
  StringRef Path;
  Outline Syntax;
  llvm::StringSet<> Identities;
  Additions Added;
};

} // namespace

std::shared_ptr<Rewriter> makeRewriter(std::unique_ptr<Tree> Source,
                                       StringRef Path) {
  return std::make_shared<PythonRewriter>(std::move(Source), Path);
}

} // namespace cujit::python
