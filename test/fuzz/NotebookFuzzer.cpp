// An edit of a notebook's script changes its cells in that way and no other.
#include "lib/python/Notebook.h"
#include "lib/python/NotebookJson.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"
#include <cassert>
#include <random>

using namespace cujit::python;
using llvm::StringRef;

template <typename T> static bool holdsValue(llvm::Expected<T> Result) {
  return !llvm::errorToBool(Result.takeError());
}

/// All code, with no magic blanked, and less the line ends that edits may move.
static std::string codeOf(StringRef Json) {
  std::string Code;
  for (const CellSource &Cell : llvm::cantFail(readCells(Json)))
    if (Cell.IsCode)
      Code += Cell.Text;
  llvm::erase(Code, '\n');
  return Code;
}

static void checkEdit(StringRef Json, const Notebook &Book, unsigned Begin,
                      unsigned End, StringRef Text) {
  const std::optional<Notebook::FileEdit> Edit =
      Book.fileEdit(Begin, End, Text);
  if (!Edit)
    return;
  assert(Edit->Begin <= Edit->End && Edit->End < Json.size());
  assert(Book.cellAt(Edit->Begin) == Book.cellAt(Edit->End));
  const std::string Edited =
      (Json.take_front(Edit->Begin) + Edit->Text + Json.substr(Edit->End))
          .str();
  if (holdsValue(llvm::json::parse(Json)))
    assert(holdsValue(llvm::json::parse(Edited)));

  const auto Squeezed = [&](unsigned Offset) {
    return Offset - Book.script().take_front(Offset).count('\n');
  };
  std::string Expected = codeOf(Json);
  Expected.replace(Squeezed(Begin), Squeezed(End) - Squeezed(Begin), Text);
  llvm::erase(Expected, '\n');
  assert(codeOf(Edited) == Expected);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  const StringRef Json(reinterpret_cast<const char *>(Data), Size);
  llvm::Expected<Notebook> Book = Notebook::parse(Json);
  if (!Book) {
    assert(!llvm::toString(Book.takeError()).empty());
    return 0;
  }
  const unsigned Length = Book->script().size();
  for (unsigned At = 0; At < Length; ++At) {
    assert(Book->fileOffset(At) <= Book->fileOffset(At + 1));
    assert(Book->cellAt(Book->fileOffset(At)));
  }
  std::minstd_rand Random(llvm::xxHash64(Json));
  for (const StringRef Text : {"", "x", "\n", "a\n\"\xC3\xA9\\\n", "\nb"}) {
    const unsigned Begin = Random() % (Length + 1);
    checkEdit(Json, *Book, Begin, Begin + Random() % 3 * (Random() % 12), Text);
  }
  return 0;
}
