// What the names of one Python module stand for: imports, definitions,
// constants and API functions.
#ifndef CUJIT_PYTHON_MODULE_H
#define CUJIT_PYTHON_MODULE_H

#include "lib/python/Tree.h"

namespace cujit::python {

struct ApiName {
  const api::Function *Api = nullptr;
  ir::Convention Binding = ir::Convention::C;
  const api::Wrapper *Declared = nullptr;
};

class Module {
public:
  Module(const Tree &Source, const api::Recognizer &Names, ir::Unit &Result);

  /// `a.b` with its first name replaced by what was imported under it. Empty
  /// for anything but a chain of names.
  std::string dotted(Ast Name) const;
  bool isImported(llvm::StringRef Name) const { return Aliases.contains(Name); }
  /// The file and the name within it, if the project holds that module.
  std::optional<ir::Import> findImport(llvm::StringRef Dotted);

  /// The API function that \p Callee names. \p Arguments is their number, if it
  /// is being called.
  ApiName apiNamedBy(Ast Callee, std::optional<size_t> Arguments) const;
  ApiName apiCalled(llvm::StringRef Name, Ast Receiver) const;

  /// Whether the API functions of \p Receiver are seen to return tuples.
  bool returnsTuples(Ast Receiver) const;
  /// The one def or class that a name of the top level stands for, with its
  /// decorators.
  Ast definitionOf(Ast Name) const;

  /// The value of a global that is assigned once, to something simple.
  Ast constant(llvm::StringRef Name) const;
  std::string globalName(llvm::StringRef Name) const {
    return (Result.MainFile + ":" + Name).str();
  }
  ir::Span span(Ast Node) const {
    return {Result.MainFile, Node.begin(), Node.end()};
  }

  const Tree &Source;
  ir::Unit &Result;
  llvm::StringSet<> Functions;
  llvm::StringSet<> Globals;
  /// The names of all functions and methods, at any depth.
  llvm::StringSet<> OwnMethods;
  /// The C types of cdef classes' fields.
  llvm::StringMap<const MaskedCython::Declaration *> FieldTypes;
  /// The top level's functions and classes, with their decorators. None for a
  /// name that is defined twice.
  llvm::StringMap<Ast> Definitions;
  /// The methods of classes that derive from another of this module.
  llvm::StringSet<> SubclassMethods;
  /// Each attribute that is assigned; one of `self` as `Class.name`.
  llvm::StringSet<> AssignedAttributes;
  /// The last names of what is assigned a new lock.
  llvm::StringSet<> Locks;
  bool UsesCtypes = false;

private:
  void survey(Ast Node);
  void surveyTopLevel(Ast Node);
  void surveyClass(Ast Class);
  void noteTupleUse(Ast Used);
  void addImport(Ast Statement);
  void addAssignment(Ast Assignment);
  void listRetrievals();
  void listBuiltNames();
  void listBareNames();
  ir::Convention conventionOf(const api::Function &Api, Ast Receiver,
                              llvm::StringRef Dotted,
                              std::optional<size_t> Arguments) const;
  const api::Function *snakeFunction(Ast Callee, llvm::StringRef Dotted) const;
  llvm::StringRef findModuleFile(llvm::StringRef Dotted);

  const api::Recognizer &Names;
  llvm::StringMap<std::string> Aliases;
  std::vector<std::string> StarImports;
  /// Names that hold a library opened with ctypes or cffi.
  llvm::StringSet<> PlainLibraries;
  llvm::StringSet<> TupleReceivers;
  llvm::StringMap<Ast> Constants;
  llvm::StringMap<llvm::StringRef> ModuleFiles;
  /// Whether any call has the arguments of a binding that returns tuples, or
  /// C's.
  bool SawTupleCall = false;
  bool SawForeignCall = false;
  bool InstallsCheckers = false;
};

/// The def or class below any decorators.
Ast undecorated(Ast Definition);
/// The last name of `@a.b` or `@a.b(...)`.
llvm::StringRef decoratorName(Ast Decorator);
bool isDecoratedWith(Ast Definition, llvm::StringRef Name);
/// The arguments of a call, in order.
llvm::SmallVector<Ast, 4> argumentsOf(Ast Call);
/// Calls \p Visit with each name that a target such as `a, (b, *c)` binds.
void forEachBoundName(Ast Target, llvm::function_ref<void(Ast)> Visit);

} // namespace cujit::python

#endif
