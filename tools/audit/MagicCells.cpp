#include "tools/audit/MagicCells.h"
#include "tools/audit/Files.h"
#include "tools/audit/Merge.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
using MagicCell = cujit::python::Notebook::MagicCell;
namespace path = llvm::sys::path;

namespace cujit::audit {
namespace {

/// The files that cells stand in for, while this lives.
class StandIns {
public:
  StandIns(SharedInputs &Shared, const std::string &Path,
           const python::Notebook &Book)
      : Shared(Shared), Path(Path), Book(Book) {}
  StandIns(const StandIns &) = delete;
  StandIns &operator=(const StandIns &) = delete;
  ~StandIns();

  void write(const std::string &File, const MagicCell &Cell);
  void moveIntoNotebook(Report &Found) const;

private:
  void move(Location &Where) const;
  bool move(Edit &Change) const;

  SharedInputs &Shared;
  const std::string &Path;
  const python::Notebook &Book;
  llvm::StringMap<const MagicCell *> Cells;
  /// An editor's text for those files.
  std::map<std::string, std::string> Displaced;
};

} // namespace

StandIns::~StandIns() {
  for (const StringRef File : Cells.keys())
    Shared.dropUnsaved(File);
  for (auto &[File, Text] : Displaced)
    Shared.setUnsaved(File, std::move(Text));
}

void StandIns::write(const std::string &File, const MagicCell &Cell) {
  if (Cells.insert_or_assign(File, &Cell).second &&
      Shared.environment().Unsaved.contains(File))
    Displaced[File] = llvm::cantFail(Shared.read(File));
  Shared.setUnsaved(File, Cell.Body);
}

void StandIns::move(Location &Where) const {
  if (const MagicCell *Cell = Cells.lookup(Where.Path))
    Where = {Path, Book.fileOffset(Cell->Begin + Where.Begin),
             Book.fileOffset(Cell->Begin + Where.End)};
}

bool StandIns::move(Edit &Change) const {
  const MagicCell *Cell = Cells.lookup(Change.Where.Path);
  if (!Cell)
    return true;
  const auto InJson = Book.fileEdit(Cell->Begin + Change.Where.Begin,
                                    Cell->Begin + Change.Where.End, Change.Text,
                                    /*InMagicCell=*/true);
  if (InJson)
    Change = {{Path, InJson->Begin, InJson->End}, InJson->Text};
  return InJson.has_value();
}

void StandIns::moveIntoNotebook(Report &Found) const {
  for (Finding &Each : Found.Findings) {
    move(Each.Where);
    for (Note &Step : Each.Notes)
      move(Step.Where);
    if (Each.Repair && !llvm::all_of(Each.Repair->Edits, [&](Edit &Change) {
          return move(Change);
        })) {
      Each.Repair.reset();
      Each.WhyNoFix = "the rewrite cannot be written into the notebook";
    }
  }
  for (Site &Call : Found.Sites)
    move(Call.Where);
  for (LaunchSite &Call : Found.Launches)
    move(Call.Where);
  for (FileError &Problem : Found.Errors)
    if (const MagicCell *Cell = Cells.lookup(Problem.Path))
      Problem = {Path, "cell " + std::to_string(Cell->Number) + ": " +
                           Problem.Message};
  for (FileError &Left : Found.Skipped)
    if (Cells.contains(Left.Path))
      Left.Path = Path;
}

/// Empty unless the cell is in a language that is read.
static std::string fileFor(StringRef Notebook, const MagicCell &Cell) {
  const std::string Stem = (Notebook + "-" + llvm::Twine(Cell.Number)).str();
  if (Cell.Magic == "cython" || Cell.Magic == "cython_pyximport")
    return Stem + ".pyx";
  const StringRef Name = path::filename(Cell.File);
  const std::optional<Language> Kind = languageOf(Name, Cell.Body);
  if (Name.empty() || !Kind || Kind == Language::Notebook)
    return "";
  return joinPath(path::parent_path(Notebook), Name);
}

Report checkMagicCells(SharedInputs &Shared, const std::string &Path,
                       const python::Notebook &Book, CellChecker Check) {
  StandIns Files(Shared, Path, Book);
  // A cell may include a header that a later one writes.
  for (const MagicCell &Cell : llvm::reverse(Book.magicCells()))
    if (const std::string File = fileFor(Path, Cell); !File.empty())
      Files.write(File, Cell);
  Merger Merged;
  for (const MagicCell &Cell : Book.magicCells()) {
    Report Found;
    if (const std::string File = fileFor(Path, Cell); !File.empty()) {
      Files.write(File, Cell);
      Found = Check(File, Cell.Begin);
      Files.moveIntoNotebook(Found);
    } else if (Shared.settingsFor(Path).Names.isMentionedIn(Cell.Body)) {
      Found.Skipped.push_back(
          {Path, "read in part: cell " + std::to_string(Cell.Number) + " (%%" +
                     Cell.Magic + ") names an API and was not read"});
    }
    Merged.add(std::move(Found));
  }
  return Merged.take();
}

} // namespace cujit::audit
