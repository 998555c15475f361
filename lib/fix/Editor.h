// The work of spelling one repair: the file, and the changes to it so far.
#ifndef CUJIT_FIX_EDITOR_H
#define CUJIT_FIX_EDITOR_H

#include "lib/api/Names.h"
#include "lib/fix/Expressions.h"
#include "lib/fix/Repair.h"
#include "lib/fix/Source.h"
#include "lib/fix/Spelling.h"
#include "llvm/ADT/Twine.h"

namespace cujit::fix {

struct Change : Range {
  std::string Text;

  bool operator==(const Change &Other) const {
    return coincides(Other) && Text == Other.Text;
  }
};

using Lines = std::vector<std::string>;

/// Rewrites take an editor and return whether they succeeded. So do its own
/// methods, which keep every comment.
class Editor {
public:
  Editor(Source &Code, Kind Does)
      : Code(Code), Speaks(spellingOf(Code.edition())), Done(Does) {}

  /// Always false, so that a rewrite can return it. \p Reason is a fact about
  /// the code.
  bool refuse(const llvm::Twine &Reason);
  /// Runs \p Rewrite, and forgets its changes if it fails.
  bool attempt(llvm::function_ref<bool()> Rewrite);

  /// The node written at \p Where. A rewrite stays in the first file it asks
  /// about.
  const Node *at(const ir::Span &Where, Node::Kind Kind = Node::Other);
  /// The call at \p Where, if it is written out in a function; else it refuses.
  const Node *call(const ir::Span &Where);
  const Outline &file() const { return *File; }
  const Flow &flow(const Node &Inner);
  bool isPython() const { return Code.edition() >= Edition::Python; }
  /// Whether other files may include this one.
  bool isHeader() const;

  llvm::StringRef newline() const;
  llvm::StringRef indentAt(unsigned Offset) const;
  /// The text from the start of the line to \p Offset.
  llvm::StringRef lineBefore(unsigned Offset) const;
  unsigned endOfLine(unsigned Offset) const;
  bool startsLine(const Range &Text) const;
  /// Whether only a comment follows on its line.
  bool endsLine(const Range &Text) const;
  /// One level of indentation as the code around \p Statement has it.
  std::string indentStep(const Node &Statement) const;
  /// Whether the line at \p Offset has room for that many more characters.
  bool hasRoom(unsigned Offset, size_t More) const;
  /// How often the file spells \p Word.
  size_t count(llvm::StringRef Word) const;
  /// A name in the file's style that \p Scope does not use, from snake-case
  /// words.
  std::string freshName(const Node &Scope, llvm::StringRef Words) const;

  bool replace(const Range &Old, const llvm::Twine &New);
  bool replace(const Node &Old, const llvm::Twine &New);
  void insert(unsigned Offset, const llvm::Twine &New);
  bool surround(const Node &Inner, const llvm::Twine &Before,
                const llvm::Twine &After);
  bool remove(const Node &Statement);
  bool insertBefore(const Node &Statement, const Lines &Added);
  bool insertAfter(const Node &Statement, const Lines &Added);
  /// Makes the statements from \p First to \p Last the block of \p Head, such
  /// as `if (x)` or `try`, and puts \p Tail after it.
  bool enclose(const Node &First, const Node &Last, const llvm::Twine &Head,
               const Lines &Tail = {});

  Source &Code;
  const Spelling &Speaks;
  /// A rewrite may choose a more specific kind to suit the code.
  Kind Done;
  /// Insertions at one place are made in this order.
  std::vector<Change> Changes;
  std::string Refusal;

private:
  size_t width() const;
  std::string joined(const Lines &Added, const Node &Beside,
                     llvm::StringRef Indent) const;
  unsigned startOf(const Node &Statement) const;
  bool canStandBeside(const Node &Statement);
  void indent(const Range &Block, llvm::StringRef Step);
  bool encloseInline(const Node &First, const Node &Last,
                     const llvm::Twine &Head);

  const Outline *File = nullptr;
  std::map<const Node *, Flow> Flows;
};

} // namespace cujit::fix

#endif
