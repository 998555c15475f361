// Lowers one Python function, or a module's top level, to IR. Functions.cpp,
// Statements.cpp, Expressions.cpp, Calls.cpp, Library.cpp and Adapters.cpp each
// implement a part.
#ifndef CUJIT_PYTHON_LOWERING_H
#define CUJIT_PYTHON_LOWERING_H

#include "lib/ir/Builder.h"
#include "lib/python/Module.h"

namespace cujit::python {

class Lowering {
public:
  static void lowerModule(Module &Names);

private:
  using Reg = ir::Reg;
  using Asts = llvm::ArrayRef<Ast>;

  Lowering(Module &Names, ir::Function &Fn, const Lowering *Outer)
      : Names(Names), Fn(Fn), B(Fn), Nesting(Outer ? Outer->Nesting : 0),
        IsTopLevel(!Outer) {}

  // Functions.cpp
  void definition(Ast Node, Asts Decorators, llvm::StringRef ClassName);
  void classDefinition(Ast Node);
  /// Lowers a def or a lambda, and returns it as a value.
  Reg function(Ast Node, Asts Decorators, llvm::StringRef ClassName);
  void lowerBody(Ast Node, Asts Decorators, const Lowering &Outer,
                 std::vector<std::string> &Captured);
  void declareParameters(Ast Parameters);
  unsigned declare(Ast Name);
  void applySkips(Asts Decorators);
  bool isReplaced(Ast Node, Asts Decorators, llvm::StringRef ClassName) const;

  // Adapters.cpp
  /// False if \p Manager is no generator of this module that can be followed.
  bool withGenerator(Ast Manager, Ast Alias, Ast Body,
                     llvm::function_ref<void()> Rest);
  std::optional<Reg> dataclass(Ast Class, Asts Args);
  std::optional<Reg> partial(Asts Args);
  std::optional<Reg> callInThread(Ast Awaited);

  // Statements.cpp
  void block(Ast Statements);
  void statement(Ast Node);
  void expressionStatement(Ast Node);
  void ifStatement(Ast Node);
  void loop(Ast Node);
  void tryStatement(Ast Node);
  void handlers(Asts Clauses, ir::BlockId Done);
  void withStatement(Asts Items, Ast Body);
  void matchStatement(Ast Node);
  void matchPattern(Ast Pattern, Reg Subject, ir::BlockId Otherwise);
  void matchSequence(Asts Patterns, Reg Subject, ir::BlockId Otherwise);
  bool isLock(Ast Named) const;
  void raise(Ast Node);
  void unparsed(Ast Node);
  Reg assignment(Ast Node);
  void augmentedAssignment(Ast Node);
  void assign(Ast Target, Reg Value);
  Reg initialValue(const MaskedCython::Declaration &Declared);
  /// Cython's implicit conversion between pointers and Python objects.
  Reg coerce(Reg Value, llvm::StringRef Type);

  // Expressions.cpp
  Reg value(Ast Node);
  Reg dispatch(Ast Node);
  llvm::SmallVector<Reg, 4> values(Asts Nodes);
  Reg address(Ast Node);
  void condition(Ast Node, ir::BlockId Then, ir::BlockId Else);
  Reg name(Ast Node);
  Reg attribute(Ast Node);
  Reg subscript(Ast Node);
  Reg string(Ast Node);
  Reg sequence(Asts Elements, ir::Storage Kind);
  Reg comprehension(Ast Node);
  void comprehensionClauses(Asts Clauses, llvm::function_ref<void()> Each);
  Reg unary(Ast Node);
  Reg binary(Ast Node);
  Reg operate(llvm::StringRef Sign, Reg Left, Reg Right, uint16_t Flags = 0);
  Reg comparison(Ast Node);
  Reg compare(llvm::StringRef Sign, Reg Left, Ast Right);
  Reg shortCircuit(Ast Node);
  bool isLocal(Ast Name) const;

  // Calls.cpp
  Reg call(Ast Node);
  Reg callWith(Ast Node, Ast Callee, Asts Args);
  Reg callApi(Ast Node, Ast Callee, const ApiName &Called, Asts Args);
  Reg callMethod(Ast Callee, Asts Args);
  void addArguments(ir::Op &O, Asts Args);
  Reg finishCall(ir::Op O, Asts Args);
  std::optional<Reg> functionValue(Ast Node);
  Reg apiValue(const ApiName &Named, Ast Where);

  // Library.cpp
  std::optional<Reg> libraryCall(llvm::StringRef Dotted, Asts Args);
  std::optional<Reg> builtinCall(llvm::StringRef Name, Asts Args);
  std::optional<Reg> foreignCall(llvm::StringRef Name, Asts Args);
  std::optional<Reg> cffiNew(Asts Args);
  std::optional<Reg> modelledCall(llvm::StringRef Name, Asts Args);
  Reg isInstance(Ast Subject, Ast Classes);
  Reg print(Asts Args);

  Module &Names;
  ir::Function &Fn;
  ir::Builder B;
  unsigned Nesting;
  bool IsTopLevel;
  std::string ReturnType = "object";
  std::string EnclosingClass;
  llvm::StringMap<unsigned> Variables;
  llvm::StringMap<std::string> DeclaredTypes;
  llvm::StringSet<> Expanding;
  /// What runs at each yield, by its offset, of the generators being inlined.
  std::map<unsigned, llvm::function_ref<void(Reg)>> AtYield;
};

} // namespace cujit::python

#endif
