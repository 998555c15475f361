#include "tools/lsp/Suppress.h"
#include "tools/audit/Files.h"

using cujit::audit::Language;
using llvm::StringRef;

namespace cujit::lsp {

static Language languageAt(const Document &Open, StringRef Text) {
  if (!Open.HasCells)
    return audit::languageOf(Open.Path, Text).value_or(Language::Python);
  // A cell may write a file in another language.
  const StringRef Magic = Text.ltrim().split('\n').first.rtrim(" \r\"'");
  return Magic.starts_with("%%")
             ? audit::languageOf(Magic).value_or(Language::Python)
             : Language::Python;
}

std::optional<Insertion> suppression(const Document &Open,
                                     const Document::Place &Where,
                                     StringRef Checks) {
  const StringRef Text = Where.In->Text;
  const Language Kind = languageAt(Open, Text);
  if (Kind == Language::Notebook)
    return std::nullopt;
  const size_t Start = Text.take_front(Where.Begin).find_last_of("\r\n") + 1;
  const size_t End =
      std::min(Text.find_first_of("\r\n", Where.Begin), Text.size());
  const StringRef Line = Text.slice(Start, End);
  // The line may end inside a string, or go on in the next.
  const bool GoesOn = Line.rtrim().ends_with("\\") || Line.contains("R\"") ||
                      Line.contains("\"\"\"") || Line.contains("'''");
  const std::string List = ("(" + Checks + ")").str();
  if (!audit::isPythonFamily(Kind))
    return GoesOn ? Insertion{Where.Begin, "/* NOLINT" + List + " */ "}
                  : Insertion{End, " // NOLINT" + List};
  if (!GoesOn)
    return Insertion{End, "  # NOLINT" + List};
  const StringRef Above = Text.take_front(Start);
  const StringRef Before = Text.slice(Start, Where.Begin);
  if (Above.rtrim().ends_with("\\") || Before.contains("\"\"\"") ||
      Before.contains("'''"))
    return std::nullopt;
  return Insertion{
      Start,
      (Line.take_while([](char C) { return C == ' ' || C == '\t'; }) +
       "# NOLINTNEXTLINE" + List + (Above.ends_with("\r\n") ? "\r\n" : "\n"))
          .str()};
}

} // namespace cujit::lsp
