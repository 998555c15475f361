// Which variable a Python name means, and what it is bound to.
#ifndef CUJIT_PYTHON_SCOPES_H
#define CUJIT_PYTHON_SCOPES_H

#include "lib/python/Module.h"

namespace cujit::python {

class Scope;

struct Binding {
  const Scope *Owner = nullptr;
  /// What each statement that binds it gives it: a value, a definition, the
  /// item of an import, or nothing where that is not plain.
  std::vector<Ast> Values;
  llvm::StringRef CythonType;
};

/// The names of a module, a class or a function.
class Scope {
public:
  Scope(const Tree &Source, Ast Node, Scope *Outer);

  /// A name that nothing binds gets an empty binding in the module's scope.
  Binding &lookup(llvm::StringRef Name);
  bool isFunction() const { return Outer && !IsClass; }
  llvm::StringMap<Binding> &names() { return Names; }

private:
  void bind(Ast Target, Ast Value);
  bool survey(Ast Part);

  const Tree &Source;
  Scope *Outer;
  bool IsClass;
  llvm::StringMap<Binding> Names;
  /// Those of a global statement give true, those of nonlocal false.
  llvm::StringMap<bool> Borrowed;
};

/// The name that a parameter declares.
Ast parameterName(Ast Parameter);

} // namespace cujit::python

#endif
