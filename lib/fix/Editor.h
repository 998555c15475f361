// The work of spelling one repair: its outline, its text, and the changes so
// far.
#ifndef CUJIT_FIX_EDITOR_H
#define CUJIT_FIX_EDITOR_H

#include "lib/fix/Rewriter.h"
#include "lib/fix/Syntax.h"
#include "llvm/ADT/Twine.h"
#include <map>

namespace cujit::fix {

/// What earlier rewrites of a file added, which later ones can use.
struct Additions {
  /// The size variable that was added for the retrieval at an offset.
  std::map<unsigned, std::string> Sizes;
};

/// Rewrites take an editor and return whether they succeeded.
class Editor {
public:
  Editor(const Repair &Wanted, ir::Language Lang, const Outline &Tree,
         llvm::StringRef Text, Additions &Added)
      : Wanted(Wanted), Lang(Lang), Tree(Tree), Text(Text), Added(Added) {
    Result.Done = Wanted.What;
    Result.Path = Wanted.Call.Path;
  }

  llvm::Expected<Rewrite> finish(bool Succeeded);
  /// Always false, so that a rewrite can return it.
  bool refuse(const llvm::Twine &Reason);
  /// Forgets the changes so far, to try another rewrite.
  void restart() { Result.Changes.clear(); }

  /// The node written at \p Where, if it is in the file that is being changed.
  const Node *at(const ir::Span &Where, Node::Kind Kind = Node::Other) const;
  /// The repair's call, if it is written out in a function that parsed.
  const Node *call();
  bool isPython() const { return ir::isPythonLike(Lang); }

  llvm::StringRef text(const Node &N) const {
    return Text.slice(N.Begin, N.End);
  }
  /// The text of \p Outer with that of \p Inner replaced.
  std::string textWith(const Node &Outer, const Node &Inner,
                       const llvm::Twine &New) const;
  llvm::StringRef newline() const;
  llvm::StringRef indentAt(unsigned Offset) const;
  /// The text from the start of the line to \p Offset.
  llvm::StringRef lineBefore(unsigned Offset) const;
  /// One level of indentation as the code around \p Statement has it.
  std::string indentStep(const Node &Statement) const;
  /// A name in the file's style that \p Scope does not use, from snake-case
  /// words.
  std::string freshName(const Node &Scope, llvm::StringRef Words) const;
  /// \p Code as a statement, which in C ends in a semicolon.
  std::string statement(const llvm::Twine &Code) const {
    return (Code + (isPython() ? "" : ";")).str();
  }

  void replace(unsigned Begin, unsigned End, const llvm::Twine &New);
  bool replace(const Node &Old, const llvm::Twine &New);
  bool surround(const Node &Inner, const llvm::Twine &Before,
                const llvm::Twine &After);
  bool remove(const Node &Statement);
  bool insertBefore(const Node &Statement, llvm::ArrayRef<std::string> Lines,
                    Change::Form Shape = Change::Leading);
  bool insertAfter(const Node &Statement, llvm::ArrayRef<std::string> Lines,
                   Change::Form Shape = Change::Replace);
  /// Makes the statements from \p First to \p Last depend on \p Condition.
  bool guard(const Node &First, const Node &Last, const llvm::Twine &Condition);
  /// Adds `#include <Header>` above \p User unless the file has it.
  void include(llvm::StringRef Header, const Node &User);
  /// What to write before a name from ctypes, importing it if need be.
  std::optional<std::string> ctypesPrefix(llvm::StringRef Name);

  const Repair &Wanted;
  const ir::Language Lang;
  const Outline &Tree;
  const llvm::StringRef Text;
  Additions &Added;
  Rewrite Result;

private:
  bool startsLine(const Node &Statement) const;
  unsigned endOfLine(unsigned Offset) const;

  std::string Refusal;
};

/// Rewrites that are spelled much alike in every language.
bool rewriteCommon(Editor &E);

// Sizes.cpp
bool sizeFromQuery(Editor &E);
bool matchQuery(Editor &E);
bool reserveToResize(Editor &E);
bool addSpareByte(Editor &E, const Node &Allocation);
bool roomForTerminator(Editor &E);
/// The size of the repair's output as an expression that holds at \p Statement,
/// for which a query is added there if need be.
std::optional<std::string> obtainSize(Editor &E, const Node &Fetch,
                                      const Node &Statement,
                                      std::vector<std::string> &NewLines);
/// Whether nothing done with \p Buffer relies on the size that it has now.
bool usesIgnoreSize(Editor &E, const Node &Buffer, const Node &Allocation,
                    const Node &Fetch);
// Guards.cpp
bool guardLog(Editor &E);
// Extents.cpp
bool dropTerminator(Editor &E);
bool useFullSize(Editor &E);
// Options.cpp
bool correctCount(Editor &E);
bool correctSpelling(Editor &E);
bool clampLogSize(Editor &E);
// Cleanup.cpp
bool addDestroy(Editor &E);
/// Deletes only the temporary file. \p Declare adds a variable of the given
/// name beside the one that holds the program's name.
bool separateTempPath(
    Editor &E,
    llvm::function_ref<bool(const Node &Name, llvm::StringRef New)> Declare);

} // namespace cujit::fix

#endif
