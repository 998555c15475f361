#include "lib/python/Outline.h"
#include "lib/api/Names.h"
#include "lib/fix/LineEnds.h"
#include "lib/models/Functions.h"
#include "lib/models/Groups.h"
#include "lib/python/Scopes.h"
#include "llvm/Support/SaveAndRestore.h"

using cujit::fix::Node;
using llvm::StringRef;
using Part = cujit::fix::Node::Part;

namespace cujit::python {
namespace {
class Outliner {
public:
  Outliner(fix::Outline &Result, const Module &Names, std::deque<Scope> &Scopes)
      : Result(Result), Names(Names), Source(Names.Source), Scopes(Scopes) {}

  void run();

private:
  Node &make(Node::Kind Is, Ast Syntax, Node &Parent) {
    return Result.add(Is, {Syntax.begin(), Syntax.end()}, &Parent);
  }
  Node *add(Ast Written, Node &Parent, Part Plays = Part::None);
  void addParts(Ast Syntax, Node &Added);
  void name(Node &Added, StringRef Name);
  std::string libraryOf(Ast Syntax, Scope &In, unsigned Depth = 0) const;
  void definition(Ast Syntax, Node &Added);
  void import(Ast Syntax, Node &Added);
  void branches(llvm::ArrayRef<Ast> Clauses, Node &If);
  void loop(Ast Syntax, Node &Added);
  void tryStatement(Ast Syntax, Node &Added);
  void with(Ast Syntax, Node &Added);
  void call(Ast Syntax, Node &Added);
  void slice(Ast Syntax, Node &Added);
  void string(Ast Syntax, Node &Added);
  void operation(Ast Syntax, Node &Added);

  fix::Outline &Result;
  const Module &Names;
  const Tree &Source;
  std::deque<Scope> &Scopes;
  Scope *Current = nullptr;
  std::vector<std::string> StarImports;
  unsigned Nesting = 0;
};

class PythonSource final : public fix::Source {
public:
  PythonSource(std::unique_ptr<Tree> Parsed, std::unique_ptr<Module> Names)
      : Parsed(std::move(Parsed)), Names(std::move(Names)),
        Path(this->Names->Result.MainFile) {}

  fix::Edition edition() const override {
    return Parsed->IsCython ? fix::Edition::Cython : fix::Edition::Python;
  }
  const fix::Outline *outline(StringRef Wanted) override;
  const Node *definitionOf(const Node &Call) override;
  Location locate(const ir::Span &Where) const override;
  std::optional<Edit> fileEdit(const ir::Span &Where,
                               StringRef Text) const override;

private:
  std::unique_ptr<Tree> Parsed;
  std::unique_ptr<Module> Names;
  StringRef Path;
  std::optional<fix::Outline> File;
  std::deque<Scope> Scopes;
};
} // namespace

static Node::Kind kindOf(StringRef Type) {
  static const llvm::StringMap<Node::Kind> Kinds = {
      {"class_definition", Node::Class},
      {"function_definition", Node::Function},
      {"lambda", Node::Function},
      {"generator_expression", Node::Function},
      {"module", Node::Block},
      {"block", Node::Block},
      {"expression_statement", Node::Statement},
      {"if_statement", Node::If},
      {"match_statement", Node::If},
      {"for_statement", Node::Loop},
      {"while_statement", Node::Loop},
      {"try_statement", Node::Try},
      {"with_statement", Node::With},
      {"return_statement", Node::Return},
      {"raise_statement", Node::Throw},
      {"assert_statement", Node::Assert},
      {"break_statement", Node::Jump},
      {"continue_statement", Node::Jump},
      {"yield", Node::Yield},
      {"await", Node::Yield},
      {"assignment", Node::Assign},
      {"augmented_assignment", Node::Assign},
      {"named_expression", Node::Assign},
      {"as_pattern", Node::Assign},
      {"call", Node::Call},
      {"identifier", Node::Identifier},
      {"attribute", Node::Member},
      {"subscript", Node::Index},
      {"slice", Node::Slice},
      {"binary_operator", Node::Binary},
      {"boolean_operator", Node::Binary},
      {"comparison_operator", Node::Binary},
      {"unary_operator", Node::Unary},
      {"not_operator", Node::Unary},
      {"conditional_expression", Node::Choice},
      {"integer", Node::Number},
      {"true", Node::Number},
      {"false", Node::Number},
      {"none", Node::Null},
      {"string", Node::Text},
      {"concatenated_string", Node::Text},
      {"list", Node::List},
      {"tuple", Node::List},
      {"expression_list", Node::List},
      {"pattern_list", Node::List},
      {"tuple_pattern", Node::List},
      {"list_pattern", Node::List},
      {"list_splat_pattern", Node::List},
      {"ERROR", Node::Hidden},
  };
  return Kinds.lookup(Type);
}

static fix::Type typeOf(StringRef Cython) {
  if (Cython.ends_with("*"))
    return fix::Type::Pointer;
  if (Cython == "[]")
    return fix::Type::Array;
  if (Cython.split('[').first.ends_with("vector"))
    return fix::Type::Vector;
  return Cython == "string" ? fix::Type::String : fix::Type::Unknown;
}

/// The dotted name of what \p Syntax surely is, with "()" for a call's result.
std::string Outliner::libraryOf(Ast Syntax, Scope &In, unsigned Depth) const {
  constexpr unsigned MaxDepth = 8;
  if (Depth > MaxDepth)
    return "";
  if (Syntax.is("attribute") || Syntax.is("call")) {
    const std::string Base =
        libraryOf(Syntax.child(0).withoutParentheses(), In, Depth + 1);
    if (Base.empty())
      return "";
    return Syntax.is("call") ? Base + "()"
                             : Base + "." + Syntax.lastName().str();
  }
  if (!Syntax.is("identifier"))
    return "";
  const Binding &Bound = In.lookup(Syntax.text());
  if (Bound.Values.empty()) {
    for (const std::string &Star : StarImports)
      if (const std::string Name = Star + Syntax.text().str();
          models::findFunction(Name) || api::findFunction(Syntax.text()) ||
          (Star == "ctypes." && Syntax.text().starts_with("c_")))
        return Name;
    return ("builtins." + Syntax.text()).str();
  }
  std::string Agreed;
  for (const Ast Value : Bound.Values) {
    // None stands in for a module that is not installed; nothing is called on
    // it.
    if (Value.is("none"))
      continue;
    const bool IsImport =
        Value.is("dotted_name") || Value.is("aliased_import") ||
        (Value.is("call") && Names.dotted(Syntax) != Syntax.text());
    const std::string Own =
        IsImport ? Names.dotted(Syntax)
        : Value.is("call") && Bound.Owner
            ? libraryOf(Value, const_cast<Scope &>(*Bound.Owner), Depth + 1)
            : "";
    if (Own.empty() || (!Agreed.empty() && Agreed != Own) ||
        (!IsImport && !isOneOf(Own, {"builtins.open()", "logging.getLogger()",
                                     "pathlib.Path()"})))
      return "";
    Agreed = Own;
  }
  return Agreed;
}

void Outliner::name(Node &Added, StringRef Name) {
  const Binding &Bound = Current->lookup(Name);
  Added.Name = Name.str();
  Added.Identity = &Bound;
  Added.IsLocal = Bound.Owner && Bound.Owner->isFunction();
  Added.TypeName = Bound.CythonType;
  Added.Holds = typeOf(Bound.CythonType);
}

void Outliner::definition(Ast Syntax, Node &Added) {
  if (Syntax.is("generator_expression")) {
    for (const Ast Each : Syntax.children())
      add(Each, Added);
    return;
  }
  if (const Ast Name = Syntax.field("name"))
    name(Added, Name.text());
  if (Added.Parent->Parent && Added.Parent->Parent->Is == Node::Class)
    Added.Library = "method";
  Scope &Inner = Scopes.emplace_back(Source, Syntax, Current);
  for (const Ast Each : Syntax.field("parameters").children()) {
    const Ast Name = parameterName(Each);
    const bool IsPlain = Name && !Each.text().starts_with("*");
    Node &Parameter = make(IsPlain ? Node::Variable : Node::Other, Each, Added);
    add(Each.field("value"), Parameter);
    const llvm::SaveAndRestore Inside(Current, &Inner);
    if (IsPlain)
      name(Parameter, Name.text());
  }
  const llvm::SaveAndRestore Inside(Current, &Inner);
  if (!add(Syntax.field("body"), Added))
    make(Node::Block, Syntax, Added);
}

void Outliner::import(Ast Syntax, Node &Added) {
  const Ast From = Syntax.field("module_name");
  const std::string Prefix = From ? (From.text() + ".").str() : "";
  const auto Items = Syntax.children();
  for (const Ast Item : llvm::drop_begin(Items, From ? 1 : 0)) {
    Node &Name = make(Node::Import, Item, Added);
    const bool IsAliased = Item.is("aliased_import");
    const StringRef Plain = Item.text().split('.').first;
    name(Name, IsAliased ? Item.field("alias").text() : Plain);
    Name.Library =
        Prefix + (IsAliased ? Item.field("name").text() : Plain).str();
    if (Item.is("wildcard_import"))
      StarImports.push_back(Prefix);
  }
}

/// An elif, or the next case of a match, is an `if` in the branch before.
void Outliner::branches(llvm::ArrayRef<Ast> Clauses, Node &First) {
  Node *If = &First;
  for (const auto &[Index, Clause] : llvm::enumerate(Clauses)) {
    if (Clause.is("else_clause")) {
      add(Clause.field("body"), *If);
      return;
    }
    if (Index > 0)
      If = &Result.add(Node::If, {Clause.begin(), First.End}, If);
    if (If->Children.empty() && !add(Clause.field("condition"), *If)) {
      Node &Pattern = make(Node::Other, Clause.child(0), *If);
      add(Clause.child(0), Pattern);
      add(Clause.field("guard"), Pattern);
    }
    if (!add(Clause.field("consequence"), *If))
      make(Node::Block, Clause, *If);
  }
}

void Outliner::loop(Ast Syntax, Node &Added) {
  add(Syntax.field("right"), Added, Part::Init);
  if (const Ast Target = Syntax.field("left")) {
    Node &Next = make(Node::Assign, Target, Added);
    Next.Name = "=";
    Next.Plays = Part::Condition;
    add(Target, Next);
  }
  add(Syntax.field("condition"), Added, Part::Condition);
  add(Syntax.field("body"), Added, Part::Body);
  add(Syntax.field("alternative").field("body"), Added, Part::Else);
}

void Outliner::tryStatement(Ast Syntax, Node &Added) {
  for (const Ast Each : Syntax.children()) {
    if (Each.is("else_clause") || Each.is("finally_clause")) {
      add(Each.child(0), Added,
          Each.is("else_clause") ? Part::Else : Part::Finally);
    } else if (Each.type().starts_with("except")) {
      Node &Handler = make(Node::With, Each, Added);
      Handler.Plays = Part::Handler;
      for (const Ast Inner : Each.children())
        add(Inner, Handler);
    } else {
      add(Each, Added);
    }
  }
}

void Outliner::with(Ast Syntax, Node &Added) {
  for (const Ast Item : Syntax.child(0).children()) {
    add(Item.field("value"), Added);
    if (Source.IsCython && Item.text() == "nogil")
      Added.Name = "nogil";
  }
  add(Syntax.field("body"), Added);
}

void Outliner::call(Ast Syntax, Node &Added) {
  const Ast Callee = Syntax.field("function").withoutParentheses();
  const auto Args = argumentsOf(Syntax);
  const Node *Function = add(Callee, Added);
  if (!Function)
    Function = &make(Node::Other, Syntax, Added);
  for (const Ast Arg : Args)
    if (Node *Given =
            add(Arg.is("keyword_argument") ? Arg.field("value") : Arg, Added))
      Given->Keyword =
          Arg.is("keyword_argument") ? Arg.field("name").text() : "";
  Added.Name = Callee.lastName().str();
  const StringRef Dotted = Function->Library;
  const Node *Object =
      Function->Is == Node::Member ? Function->child(0) : nullptr;
  if (const ApiName Called = Names.apiNamedBy(Callee, Args.size());
      Called.Api && !Called.Declared && !(Object && Object->text() == "self")) {
    Added.Api = Called.Api;
    Added.Binding = Called.Binding;
    Added.IsLibrarys = Dotted.starts_with("cuda.") ||
                       Dotted.starts_with("hip.") ||
                       (Called.Binding == ir::Convention::Foreign &&
                        !Source.code().contains("argtypes") &&
                        !Source.code().contains("cdef("));
  } else if (Object && (Object->Holds == fix::Type::Vector ||
                        Object->Holds == fix::Type::String)) {
    Added.Library =
        (Object->Holds == fix::Type::Vector ? "vector::" : "string::") +
        Added.Name;
  } else if (Dotted.starts_with("libc.")) {
    Added.Library = Added.Name;
  } else if (models::findFunction(Dotted) ||
             isOneOf(Dotted.split('.').first,
                     {"builtins", "ctypes", "logging", "os", "sys"})) {
    Added.Library = Dotted.str();
  }
  Added.NoReturn = models::isIn(models::Group::Exits, Added.Library);
  const bool SeesAll =
      isOneOf(Added.Library, {"builtins.eval", "builtins.exec"}) ||
      (Args.empty() &&
       isOneOf(Added.Library, {"builtins.locals", "builtins.vars"}));
  if (!SeesAll)
    return;
  Node &Seen = make(Node::Hidden, Syntax, Added);
  for (const StringRef Each : llvm::to_vector(Current->names().keys()))
    name(make(Node::Identifier, Syntax, Seen), Each);
}

void Outliner::slice(Ast Syntax, Node &Added) {
  std::array<Ast, 3> Bounds;
  size_t Which = 0;
  for (const Ast Each : Syntax.children(/*Tokens=*/true)) {
    if (Each.is(":"))
      ++Which;
    else if (Which < Bounds.size())
      Bounds[Which] = Each;
  }
  for (const Ast Bound : Bounds)
    if (!add(Bound, Added))
      Result.add(Node::Other, {Added.End, Added.End}, &Added);
}

void Outliner::string(Ast Syntax, Node &Added) {
  if (Syntax.is("concatenated_string"))
    Added.Library = "adjacent";
  else
    Result.Verbatim.push_back(Added);
  if (const auto Plain =
          Syntax.is("string") ? stringValue(Syntax) : std::nullopt) {
    Added.Name = *Plain;
    return;
  }
  for (const Ast Each : Syntax.children()) {
    if (Each.is("string_content"))
      make(Node::Text, Each, Added).Name = contentValue(Syntax, Each);
    else if (Each.is("string"))
      add(Each, Added);
    else
      Each.walk([&](Ast Field) {
        if (Field.is("interpolation") || Field.is("format_expression"))
          add(Field.child(0), Added);
        return isOneOf(Field.type(), {"interpolation", "format_specifier",
                                      "format_expression"});
      });
  }
}

void Outliner::operation(Ast Syntax, Node &Added) {
  const auto Tokens = Syntax.children(/*Tokens=*/true);
  Added.Name = Tokens[Added.Is == Node::Binary && Tokens.size() > 1 ? 1 : 0]
                   .type()
                   .str();
  for (const Ast Each : Syntax.children())
    add(Each, Added);
  if (Added.Children.size() != (Added.Is == Node::Binary ? 2U : 1U))
    Added.Is = Node::Other;
  if (Added.Is != Node::Unary)
    return;
  if (Added.Name == "-" && Added.child(0)->Constant)
    Added.Constant = -*Added.child(0)->Constant;
  if (const auto Cast = Source.Masked.Casts.find(Added.Begin);
      Cast != Source.Masked.Casts.end()) {
    Added.Is = Node::Cast;
    Added.TypeName = Cast->second;
    Added.Holds = typeOf(Cast->second);
  }
  if (Source.Masked.AddressOf.count(Added.Begin))
    Added.Name = "&";
}

void Outliner::addParts(Ast Syntax, Node &Added) {
  llvm::SmallVector<Ast, 4> Parts = Syntax.children();
  switch (Added.Is) {
  case Node::Function:
  case Node::Class:
    return definition(Syntax, Added);
  case Node::If:
    if (Syntax.is("match_statement")) {
      add(Syntax.field("subject"), make(Node::Other, Syntax.child(0), Added));
      return branches(Syntax.field("body").children(), Added);
    }
    llvm::erase_if(Parts,
                   [](Ast Each) { return !Each.type().ends_with("_clause"); });
    Parts.insert(Parts.begin(), Syntax);
    return branches(Parts, Added);
  case Node::Loop:
    return loop(Syntax, Added);
  case Node::Try:
    return tryStatement(Syntax, Added);
  case Node::With:
    return with(Syntax, Added);
  case Node::Call:
    return call(Syntax, Added);
  case Node::Slice:
    return slice(Syntax, Added);
  case Node::Text:
    return string(Syntax, Added);
  case Node::Binary:
  case Node::Unary:
    return operation(Syntax, Added);
  case Node::Member:
    Parts.truncate(1);
    break;
  case Node::Choice:
    std::swap(Parts[0], Parts[1]);
    break;
  case Node::Assign:
    if (Syntax.is("as_pattern")) {
      Parts = {Syntax.field("alias").child(0), Syntax.child(0)};
      Added.Name = "=";
    } else {
      Parts = {Parts[0],
               Syntax.field(Syntax.field("value") ? "value" : "right")};
      Added.Name = Syntax.is("assignment")
                       ? "="
                       : Syntax.children(/*Tokens=*/true)[1].text().str();
    }
    break;
  default:
    if (isOneOf(Syntax.type(), {"import_statement", "import_from_statement"}))
      return import(Syntax, Added);
    if (isOneOf(Syntax.type(), {"global_statement", "nonlocal_statement"}))
      return;
  }
  for (const Ast Each : Parts)
    add(Each, Added);
}

static StringRef markOf(Ast Syntax) {
  if (Syntax.is("delete_statement"))
    return "del";
  if (Syntax.type().ends_with("_comprehension"))
    return "comprehension";
  if (Syntax.type().ends_with("_splat"))
    return "splat";
  return kindOf(Syntax.type()) == Node::Jump ? Syntax.text() : "";
}

Node *Outliner::add(Ast Written, Node &Parent, Part Plays) {
  const Ast Syntax = Written.withoutParentheses();
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  // Masking turns the type of a Cython declaration into the statement `0`.
  const bool IsStatement = Source.IsCython && Syntax.is("expression_statement");
  if (!Syntax || (IsStatement && Syntax.text() == "0"))
    return nullptr;
  if (IsStatement && Syntax.child(0).is("identifier") &&
      Source.declarationAt(Syntax.begin())) {
    Node &Declaration = make(Node::Declaration, Syntax, Parent);
    name(make(Node::Variable, Syntax, Declaration), Syntax.text());
    return &Declaration;
  }
  const bool IsBroken = Syntax.hasError() && Parent.Is == Node::Block &&
                        !Syntax.field("body") && !Syntax.field("consequence") &&
                        !Syntax.field("definition");
  Node &Added =
      make(IsBroken || Nesting > ir::MaxNesting ? Node::Hidden
                                                : kindOf(Syntax.type()),
           Syntax, Parent);
  Added.Plays = Plays;
  Added.HasError = Syntax.hasError();
  Added.Name = markOf(Syntax).str();
  if (Added.Is == Node::Hidden) {
    Syntax.walk([&](Ast Each) {
      if (Each.is("identifier"))
        name(make(Node::Identifier, Each, Added), Each.text());
      return true;
    });
    return Parent.Is == Node::Block ? &Added : nullptr;
  }
  if (Added.Is == Node::Identifier) {
    name(Added, Syntax.text());
  } else if (Added.Is == Node::Member) {
    // Fields are told apart by their names alone.
    Added.Name = Syntax.lastName().str();
    Added.Identity = &Scopes.front().lookup("." + Added.Name);
  } else if (int64_t Value = Syntax.is("true") ? 1 : 0;
             Added.Is == Node::Number &&
             (!Syntax.is("integer") || !Syntax.text().getAsInteger(0, Value))) {
    Added.Constant = Value;
  }
  if (Added.Identity) {
    Added.Library = libraryOf(Syntax, *Current);
    if (const api::Constant *Known = api::findConstant(Added.Name))
      Added.Constant = Known->Value;
    if (Source.IsCython && Added.Name == "NULL")
      Added.Is = Node::Null;
  }
  addParts(Syntax, Added);
  return &Added;
}

void Outliner::run() {
  Current = &Scopes.emplace_back(Source, Source.root(), nullptr);
  add(Source.root(),
      Result.add(Node::Function,
                 {0, static_cast<unsigned>(Source.code().size())}, nullptr));
  for (const auto &[Begin, End] : Source.comments())
    Result.Comments.push_back({Begin, End});
  Result.finish();
}

const fix::Outline *PythonSource::outline(StringRef Wanted) {
  if (Wanted != Path)
    return nullptr;
  if (!File)
    Outliner(File.emplace(Path, Parsed->code()), *Names, Scopes).run();
  return &*File;
}

/// One that is bound once, has no decorator, and runs when it is called.
const Node *PythonSource::definitionOf(const Node &Call) {
  const Node *Callee = Call.Is == Node::Call ? Call.child(0) : nullptr;
  const Node *Class = Call.enclosing(Node::Class);
  std::vector<const Node *> Found;
  if (Callee && Callee->Is == Node::Identifier &&
      static_cast<const Binding *>(Callee->Identity)->Values.size() == 1)
    Found = File->occurrences(Callee->Identity);
  else if (Callee && Callee->Is == Node::Member && Class &&
           Callee->child(0)->text() == "self")
    Found = File->root().findAll([&](const Node &N) {
      return N.Is == Node::Function && N.Name == Callee->Name;
    });
  llvm::erase_if(Found, [](const Node *N) { return N->Is != Node::Function; });
  if (Found.size() != 1 || Found[0]->Parent->Is != Node::Block ||
      (Callee->Is == Node::Member && !Class->contains(*Found[0])) ||
      Found[0]->text().starts_with("async") || Found[0]->find(Node::Yield))
    return nullptr;
  return Found[0];
}

Location PythonSource::locate(const ir::Span &Where) const {
  if (!Parsed->Cells || Where.Path != Path)
    return Source::locate(Where);
  return {Path.str(), Parsed->Cells->fileOffset(Where.Begin),
          Parsed->Cells->fileOffset(Where.End)};
}

std::optional<Edit> PythonSource::fileEdit(const ir::Span &Where,
                                           StringRef Text) const {
  if (Parsed->UsesCR)
    return Source::fileEdit(Where, fix::withCarriageReturns(Text));
  if (!Parsed->Cells)
    return Source::fileEdit(Where, Text);
  const auto InJson = Parsed->Cells->fileEdit(Where.Begin, Where.End, Text);
  if (!InJson)
    return std::nullopt;
  return Edit{{Path.str(), InJson->Begin, InJson->End}, InJson->Text};
}

std::unique_ptr<fix::Source> makeSource(std::unique_ptr<Tree> Parsed,
                                        std::unique_ptr<Module> Names) {
  return std::make_unique<PythonSource>(std::move(Parsed), std::move(Names));
}

} // namespace cujit::python
