// How each language writes what the rewrites add.
#ifndef CUJIT_FIX_SPELLING_H
#define CUJIT_FIX_SPELLING_H

#include "lib/fix/Source.h"
#include "llvm/ADT/Twine.h"

namespace cujit::fix {

class Editor;

class Spelling {
public:
  virtual ~Spelling() = default;

  virtual std::string statement(const llvm::Twine &Code) const = 0;
  /// The head of a conditional block.
  virtual std::string ifHead(const llvm::Twine &Condition) const = 0;
  /// The statement that shortens a container by one.
  virtual std::string dropLast(llvm::StringRef Container) const = 0;
  /// Empty if the language cannot ask that of \p Container.
  virtual std::string lengthOf(const Node &Container) const = 0;
  /// Makes \p Length the larger of itself and \p Size.
  virtual bool raiseTo(Editor &E, const Node &Length,
                       llvm::StringRef Size) const = 0;
};

const Spelling &spellingOf(Edition Language);

/// Adds `#include <Header>` above \p User unless the file has it there.
void include(Editor &E, llvm::StringRef Header, const Node &User);
/// What \p User must write for a name of that Python module, which is imported
/// if need be and can be.
std::optional<std::string> imported(Editor &E, llvm::StringRef Module,
                                    llvm::StringRef Name, const Node &User);
/// Refuses if the Python code around \p User gives \p Name another meaning.
bool meansBuiltin(Editor &E, llvm::StringRef Name, const Node &User);

} // namespace cujit::fix

#endif
