#include "lib/api/Hints.h"
#include "lib/models/Groups.h"
#include "lib/python/Lowering.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using cujit::ir::BlockId;
using cujit::ir::Builtin;
using cujit::ir::Reg;
using cujit::ir::Storage;
using llvm::StringRef;

namespace cujit::python {

void Lowering::block(Ast Statements) {
  for (const Ast Each : Statements.children())
    statement(Each);
}

/// Whatever text with a syntax error names may have changed. A call of the API
/// may lack its arguments as yet.
void Lowering::unparsed(Ast Node) {
  llvm::SmallVector<Reg> Touched;
  llvm::StringSet<> Seen;
  bool NamesApi = false;
  Node.walk([&](Ast Part) {
    if (Part.type().ends_with("_definition")) {
      definition(Part, {}, "");
      return false;
    }
    if (!Part.is("identifier"))
      return true;
    NamesApi |= api::findFunction(Part.text()) != nullptr;
    if (Seen.insert(Part.text()).second &&
        (isLocal(Part) || Names.Globals.contains(Part.text())))
      Touched.push_back(address(Part));
    return true;
  });
  for (unsigned Index = 0; NamesApi && Index < Fn.Variables.size(); ++Index)
    Touched.push_back(B.variable(Index));
  const Reg Result =
      B.builtin(Builtin::Unknown, Touched, Storage::Unknown, ir::Unparsed);
  if (Node.child(0).text() == "raise")
    B.stop();
  else if (Node.child(0).text() == "return")
    B.returnValue(Result);
}

/// Whether a C type is too narrow for an output's size.
static bool isNarrow(StringRef Type) {
  return llvm::any_of(llvm::ArrayRef<StringRef>{"char", "short", "short int",
                                                "int8_t", "int16_t"},
                      [&](StringRef Last) { return Type.ends_with(Last); });
}

Reg Lowering::coerce(Reg Value, StringRef Type) {
  Reg Converted = Value;
  if (Type.ends_with("char*") || Type.ends_with("void*") ||
      Type.ends_with("int8_t*"))
    Converted = B.builtin(Builtin::Data, Value);
  else if (Names.Source.IsCython &&
           llvm::is_contained({"bytes", "object", "str", "unicode"}, Type))
    Converted = B.builtin(Builtin::CString, Value, Storage::Bytes, ir::Shared);
  else if (Names.Source.IsCython && isNarrow(Type))
    Converted = B.named(Builtin::Derive, "narrow", Value);
  return B.spanned(Converted, B.spanOf(Value));
}

Reg Lowering::initialValue(const MaskedCython::Declaration &Declared) {
  const StringRef Type = Declared.Type;
  auto ElementSize = [](StringRef Element) {
    if (Element.ends_with("char") || Element.ends_with("int8_t"))
      return 1;
    return Element == "int" ? 4 : 8;
  };
  if (!Declared.ArrayLength.empty()) {
    int64_t Length = 0;
    const Ast Named = Names.constant(Declared.ArrayLength);
    if ((Named ? Named.text() : StringRef(Declared.ArrayLength))
            .getAsInteger(0, Length))
      return B.builtin(Builtin::Allocate, {}, Storage::Array, 0,
                       ElementSize(Type));
    return B.builtin(Builtin::Allocate, B.integer(Length), Storage::Array, 0,
                     ElementSize(Type));
  }
  if (const auto [Outer, Element] = Type.split('['); Outer.ends_with("vector"))
    return B.builtin(Builtin::Allocate, B.integer(0), Storage::Vector, 0,
                     ElementSize(Element.rtrim(']')));
  if (Type == "string" || Type.ends_with(".string"))
    return B.builtin(Builtin::Allocate, B.integer(0), Storage::String);
  const bool IsPlain =
      Type.ends_with("*") || Type.ends_with("_t") || Type.ends_with("int") ||
      api::hints(api::Hint::HandleType,
                 Type.ends_with("]") ? "" : api::lastWord(Type));
  return IsPlain ? B.builtin(Builtin::Uninitialised) : B.unknown();
}

void Lowering::assign(Ast Written, Reg Value) {
  const Ast Target = Written.withoutParentheses();
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (Target.is("identifier"))
    return B.store(address(Target),
                   coerce(Value, DeclaredTypes.lookup(Target.text())));
  if (Target.is("attribute")) {
    const auto *Declared = Names.FieldTypes.lookup(Target.lastName());
    // Setting a ctypes scalar's value sets the scalar.
    if (Target.lastName() == "value" && Names.UsesCtypes &&
        Target.field("object").text() != "self")
      return B.store(value(Target.field("object")), Value);
    return B.store(address(Target),
                   coerce(Value, Declared ? Declared->Type : ""));
  }
  if (Target.is("subscript") && !Target.field("subscript").is("slice")) {
    const Reg Container = value(Target.field("value"));
    B.builtin(Builtin::SetItem,
              {Container, value(Target.field("subscript")), Value});
    return;
  }
  if (Target.is("subscript") || Nesting > ir::MaxNesting) {
    const bool IsWhole = Target.field("subscript").text() == ":";
    B.builtin(Builtin::Splice,
              {value(Target.field("value")), Value, B.integer(IsWhole)});
    return;
  }
  if (Target.is("as_pattern_target"))
    return assign(Target.child(0), Value);
  const auto Parts = Target.children();
  const auto Count = static_cast<int64_t>(Parts.size());
  bool AfterStar = false;
  for (int64_t I = 0; I < Count; ++I) {
    if (Parts[I].text().starts_with("*")) {
      AfterStar = true;
      assign(Parts[I].child(0),
             B.builtin(Builtin::Slice,
                       {Value, B.integer(I),
                        I + 1 == Count ? B.none() : B.integer(I + 1 - Count)}));
    } else {
      assign(Parts[I],
             B.builtin(Builtin::Item,
                       {Value, B.integer(AfterStar ? I - Count : I)}));
    }
  }
}

Reg Lowering::assignment(Ast Node) {
  const Ast Target = Node.field("left");
  if (!Node.field("right"))
    return B.none();
  const Reg Value = value(Node.field("right"));
  if (const auto *Declared = Names.Source.declarationAt(Target.begin());
      Declared && IsTopLevel)
    DeclaredTypes[Target.text()] = Declared->Type;
  assign(Target, Value);
  return Value;
}

void Lowering::augmentedAssignment(Ast Node) {
  const Ast Target = Node.field("left");
  const Reg Old = value(Target);
  assign(Target, operate(Node.field("operator").text().drop_back(), Old,
                         value(Node.field("right")), ir::Shared));
}

void Lowering::expressionStatement(Ast Node) {
  for (const Ast Each : Node.children()) {
    const auto *Declared = Each.is("identifier")
                               ? Names.Source.declarationAt(Each.begin())
                               : nullptr;
    if (Declared)
      B.store(address(Each), initialValue(*Declared));
    else if (Each.is("augmented_assignment"))
      augmentedAssignment(Each);
    else if (!Each.is("string") && !Each.is("integer"))
      value(Each);
  }
}

void Lowering::ifStatement(Ast Node) {
  const BlockId Done = B.newBlock();
  llvm::SmallVector<Ast> Clauses{Node};
  for (const Ast Each : Node.children())
    if (Each.is("elif_clause") || Each.is("else_clause"))
      Clauses.push_back(Each);
  for (const Ast Clause : Clauses) {
    if (Clause.is("else_clause")) {
      block(Clause.field("body"));
      break;
    }
    B.ifElse([&](BlockId Yes,
                 BlockId No) { condition(Clause.field("condition"), Yes, No); },
             [&] {
               block(Clause.field("consequence"));
               B.jump(Done);
             });
  }
  B.enter(Done);
}

void Lowering::loop(Ast Node) {
  auto Otherwise = [&] { block(Node.field("alternative").field("body")); };
  if (Node.is("while_statement"))
    return B.loop(
        [&](BlockId Yes, BlockId No) {
          condition(Node.field("condition"), Yes, No);
        },
        [&] { block(Node.field("body")); }, nullptr, Otherwise);
  B.forEach(
      value(Node.field("right")),
      [&](Reg Element) {
        assign(Node.field("left"), Element);
        block(Node.field("body"));
      },
      Otherwise);
}

void Lowering::handlers(Asts Clauses, BlockId Done) {
  for (const Ast Clause : Clauses) {
    const auto Parts = Clause.children();
    Ast Caught = Parts.size() > 1 ? Parts[0] : Ast();
    const Ast Alias = Caught.is("as_pattern") ? Caught.field("alias") : Ast();
    if (Alias)
      Caught = Caught.child(0);
    std::string Classes;
    for (const Ast Class : Caught.is("tuple")
                               ? Caught.children()
                               : llvm::SmallVector<Ast, 4>{Caught})
      Classes += (Classes.empty() ? "" : " ") + Class.lastName().str();
    if (Classes == "Exception" || Classes == "BaseException")
      Classes.clear();
    B.ifElse(B.named(Builtin::Catches, Classes), [&] {
      if (Alias)
        assign(Alias, B.unknown());
      if (!Parts.empty())
        block(Parts.back());
      B.jump(Done);
    });
  }
  B.rethrow();
}

void Lowering::tryStatement(Ast Node) {
  const auto Mark = B.mark();
  llvm::SmallVector<Ast> Clauses;
  Ast Otherwise;
  for (const Ast Each : Node.children()) {
    if (Each.type().starts_with("except"))
      Clauses.push_back(Each);
    else if (Each.is("else_clause"))
      Otherwise = Each.field("body");
    else if (Each.is("finally_clause"))
      B.pushCleanup([this, Each, Scope = Variables] {
        const llvm::SaveAndRestore Inside(Variables, Scope);
        block(Each.child(0));
      });
  }
  if (Clauses.empty())
    block(Node.field("body"));
  else
    B.tryCatch([&] { block(Node.field("body")); },
               [&](BlockId Done) { handlers(Clauses, Done); },
               [&] { block(Otherwise); });
  B.popTo(Mark);
}

static ir::Op methodCall(Reg Object, StringRef Name, Builtin Otherwise) {
  ir::Op O;
  O.Code = ir::Opcode::Call;
  O.Flags = ir::Method;
  O.Name = Name.str();
  O.Which = Otherwise;
  O.Args = {Object};
  return O;
}

bool Lowering::isLock(Ast Named) const {
  const StringRef Name =
      (Named.is("call") ? Named.field("function") : Named).lastName();
  return api::hints(api::Hint::Lock, Name) ||
         (!Name.empty() && Names.Locks.contains(Name));
}

void Lowering::withStatement(Asts Items, Ast Body) {
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (Items.empty() || Nesting > ir::MaxNesting)
    return block(Body);
  const Ast Item = Items[0].field("value").withoutParentheses();
  const Ast Manager = Item.is("as_pattern") ? Item.child(0) : Item;
  const StringRef Name = Manager.is("call")
                             ? Manager.field("function").lastName()
                             : Manager.lastName();
  auto Rest = [&] { withStatement(Items.drop_front(), Body); };
  if (Name == "nogil" || Name == "gil")
    return Rest();
  const auto Mark = B.mark();
  if (isLock(Manager)) {
    B.builtin(Builtin::Lock);
    B.pushCleanup([this] { B.named(Builtin::Lock, "release"); });
  }
  if (withGenerator(Manager, Item.field("alias"), Body, Rest))
    return B.popTo(Mark);

  const unsigned Held = B.addVariable();
  B.store(B.variable(Held), value(Manager));
  const Reg Entered = B.emit(
      methodCall(B.load(B.variable(Held)), "__enter__", Builtin::Identity));
  if (Item.is("as_pattern"))
    assign(Item.field("alias"), Entered);
  B.pushCleanup([this, Held] {
    ir::Op Exit =
        methodCall(B.load(B.variable(Held)), "__exit__", Builtin::Identity);
    Exit.Args.append(3, B.unknown());
    B.emit(std::move(Exit));
  });
  if (models::isIn(models::Group::SwallowsException, Name))
    B.tryCatch(Rest, [](BlockId) {});
  else
    Rest();
  B.popTo(Mark);
}

void Lowering::matchSequence(Asts Patterns, Reg Subject, BlockId Otherwise) {
  const auto Count = static_cast<int64_t>(Patterns.size());
  const Reg Length = B.builtin(Builtin::Size, Subject);
  B.ifElse(B.binary(ir::Operator::NotEqual, Length, B.integer(Count)),
           [&] { B.jump(Otherwise); });
  for (int64_t I = 0; I < Count; ++I)
    matchPattern(Patterns[I], B.builtin(Builtin::Item, {Subject, B.integer(I)}),
                 Otherwise);
}

static bool hasStar(llvm::ArrayRef<Ast> Patterns) {
  return llvm::any_of(Patterns,
                      [](Ast Each) { return Each.text().starts_with("*"); });
}

/// Binds the pattern's names, or jumps to \p Otherwise.
void Lowering::matchPattern(Ast Pattern, Reg Subject, BlockId Otherwise) {
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  const llvm::SaveAndRestore Place(B.Here, Names.span(Pattern));
  if (Pattern.text() == "_")
    return;
  const Ast Plain =
      Pattern.child(0).text() == Pattern.text() ? Pattern.child(0) : Ast();
  const auto Parts = Plain.children();
  if (Plain.is("dotted_name") && Parts.size() == 1)
    return assign(Parts[0], Subject);
  if ((Plain.is("tuple_pattern") || Plain.is("list_pattern")) &&
      !hasStar(Parts) && Nesting < ir::MaxNesting) {
    if (Plain.is("tuple_pattern") && Parts.size() == 1 &&
        !Plain.text().drop_back().rtrim().ends_with(","))
      return matchPattern(Parts[0], Subject, Otherwise);
    return matchSequence(Parts, Subject, Otherwise);
  }
  const api::Constant *Known = Plain.is("dotted_name")
                                   ? api::findConstant(Parts.back().text())
                                   : nullptr;
  Reg Matches = ir::NoReg;
  if (Known || Plain.is("string") || Plain.is("integer")) {
    Matches = B.binary(ir::Operator::Equal, Subject,
                       Known ? B.constant(*Known) : value(Plain));
  } else {
    Matches = B.named(Builtin::Derive, Pattern.text(), Subject);
    Pattern.walk([&](Ast Part) {
      if (Part.is("dotted_name") && Part.children().size() == 1 &&
          isLocal(Part.child(0)))
        assign(Part.child(0), B.unknown(Subject));
      return true;
    });
  }
  const BlockId Next = B.newBlock();
  B.branch(Matches, Next, Otherwise);
  B.enter(Next);
}

void Lowering::matchStatement(Ast Node) {
  auto Subjects = Node.children();
  llvm::erase_if(Subjects, [](Ast Part) { return Part.is("block"); });
  const Reg Subject = Subjects.size() == 1 ? value(Subjects[0])
                                           : sequence(Subjects, Storage::Tuple);
  const BlockId Done = B.newBlock();
  for (const Ast Case : Node.field("body").children()) {
    auto Patterns = Case.children();
    llvm::erase_if(Patterns, [](Ast Part) { return !Part.is("case_pattern"); });
    const bool IsSequence = llvm::any_of(Case.children(/*Tokens=*/true),
                                         [](Ast Part) { return Part.is(","); });
    B.ifElse(
        [&](BlockId Yes, BlockId No) {
          if (Patterns.empty() || hasStar(Patterns))
            return B.branch(B.unknown(Subject), Yes, No);
          if (IsSequence)
            matchSequence(Patterns, Subject, No);
          else
            matchPattern(Patterns[0], Subject, No);
          if (const Ast Guard = Case.field("guard"))
            condition(Guard.child(0), Yes, No);
        },
        [&] {
          block(Case.field("consequence"));
          B.jump(Done);
        });
  }
  B.enter(Done);
}

void Lowering::raise(Ast Node) {
  const Ast Raised = Node.child(0);
  if (!Raised || isLocal(Raised))
    return B.rethrow();
  const StringRef Class = Raised.is("call")
                              ? Raised.field("function").lastName()
                              : Raised.lastName();
  if (Class == "SystemExit") {
    B.builtin(Builtin::Halt,
              values(Raised.is("call") ? argumentsOf(Raised)
                                       : llvm::SmallVector<Ast, 4>()));
    return B.stop();
  }
  // A function that builds the exception may be what fetches the log.
  if (Raised.is("call") && (Class.empty() || !llvm::isUpper(Class[0]) ||
                            Names.Result.Classes.count(Class)))
    return B.raise(Class, value(Raised));
  B.raise(Class, values(Raised.is("call") ? argumentsOf(Raised)
                                          : llvm::SmallVector<Ast, 4>()));
}

void Lowering::statement(Ast Node) {
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  const llvm::SaveAndRestore Place(B.Here, Names.span(Node));
  const StringRef Type = Node.type();
  const bool IsCompound = Node.field("body") || Node.field("consequence") ||
                          Node.field("definition");
  if (Nesting > ir::MaxNesting)
    return B.stop();
  if (Node.hasError() && !IsCompound)
    return unparsed(Node);
  if (Type == "expression_statement")
    return expressionStatement(Node);
  if (Type == "if_statement")
    return ifStatement(Node);
  if (Type == "for_statement" || Type == "while_statement")
    return loop(Node);
  if (Type == "try_statement")
    return tryStatement(Node);
  if (Type == "with_statement")
    return withStatement(Node.child(0).children(), Node.field("body"));
  if (Type == "match_statement")
    return matchStatement(Node);
  if (Type.ends_with("_definition"))
    return definition(Node, {}, "");
  if (Type == "return_statement")
    return B.returnValue(
        Node.child(0) ? coerce(value(Node.child(0)), ReturnType) : B.none());
  if (Type == "raise_statement")
    return raise(Node);
  if (Type == "assert_statement")
    return B.ifElse(
        [&](BlockId Yes, BlockId No) { condition(Node.child(0), No, Yes); },
        [&] {
          B.raise("AssertionError",
                  values(llvm::ArrayRef<Ast>(Node.children()).drop_front()));
        });
  if (Type == "break_statement")
    return B.breakOut();
  if (Type == "continue_statement")
    return B.continueLoop();
  if (Type != "delete_statement" || !Node.child(0).is("subscript"))
    return;
  const Reg Container = value(Node.child(0).field("value"));
  if (llvm::is_contained({"-1", "-1:"},
                         Node.child(0).field("subscript").text()))
    B.builtin(Builtin::Shrink, Container);
  else
    B.builtin(Builtin::Resize, {Container, B.unknown(Container)});
}

} // namespace cujit::python
