#include "lib/fix/Editor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;
using llvm::Twine;

namespace cujit::fix {

static constexpr StringRef InMacro =
    "a macro supplies the text that would have to change";

bool Editor::refuse(const Twine &Reason) {
  Refusal = Reason.str();
  return false;
}

bool Editor::attempt(llvm::function_ref<bool()> Rewrite) {
  const size_t Before = Changes.size();
  const Kind Asked = Done;
  if (Rewrite())
    return true;
  Changes.resize(Before);
  Done = Asked;
  return false;
}

const Node *Editor::at(const ir::Span &Where, Node::Kind Kind) {
  if (!File && Where.isValid())
    File = Code.outline(Where.Path);
  return File ? File->at(Where, Kind) : nullptr;
}

const Node *Editor::call(const ir::Span &Where) {
  const Node *Call = at(Where, Node::Call);
  if (Call && Call->FromMacro)
    refuse(InMacro);
  else if (!Call || Call->Is != Node::Call || !Call->statement() ||
           Call->statement()->function() != Call->function())
    refuse("the call is not a statement of a function in this file");
  else
    return Call;
  return nullptr;
}

const Flow &Editor::flow(const Node &Inner) {
  return Flows.try_emplace(Inner.function(), *Inner.function()).first->second;
}

bool Editor::isHeader() const {
  return !isOneOf(llvm::sys::path::extension(File->Path),
                  {".c", ".cc", ".cpp", ".cxx", ".cu", ".hip"});
}

StringRef Editor::newline() const {
  return File->Text.split('\n').first.ends_with("\r") ? "\r\n" : "\n";
}

StringRef Editor::lineBefore(unsigned Offset) const {
  const StringRef Before = File->Text.take_front(Offset);
  StringRef Line = Before.substr(Before.rfind('\n') + 1);
  Line.consume_front("\xEF\xBB\xBF");
  return Line;
}

static bool isBlank(char C) { return C == ' ' || C == '\t'; }

StringRef Editor::indentAt(unsigned Offset) const {
  return File->Text.substr(Offset - lineBefore(Offset).size())
      .take_while(isBlank);
}

unsigned Editor::endOfLine(unsigned Offset) const {
  return std::min(File->Text.find_first_of("\r\n", Offset), File->Text.size());
}

bool Editor::startsLine(const Range &Text) const {
  return llvm::all_of(lineBefore(Text.Begin), isBlank);
}

bool Editor::endsLine(const Range &Text) const {
  const unsigned End = endOfLine(Text.End);
  unsigned At = Text.End;
  for (const Range &Comment : File->Comments)
    if (At <= Comment.Begin && Comment.Begin < End &&
        Comment.End <= End + newline().size() - 1 &&
        File->Text.slice(At, Comment.Begin).trim(" \t;").empty())
      At = Comment.End;
  return File->Text.slice(At, End).trim(" \t;").empty();
}

std::string Editor::indentStep(const Node &Statement) const {
  const StringRef Own = indentAt(Statement.Begin);
  for (const Node *Outer = Statement.Parent; Outer; Outer = Outer->Parent)
    if (const StringRef Theirs = indentAt(Outer->Begin);
        Theirs.size() < Own.size() && Own.starts_with(Theirs))
      return Own.drop_front(Theirs.size()).str();
  return isPython() ? "    " : "  ";
}

/// The length that nearly all the file's lines keep to.
size_t Editor::width() const {
  std::vector<size_t> Lengths;
  for (const StringRef Line : llvm::split(File->Text, '\n'))
    Lengths.push_back(Line.size());
  llvm::sort(Lengths);
  return std::clamp<size_t>(Lengths[Lengths.size() * 49 / 50],
                            isPython() ? 88 : 80, 120);
}

bool Editor::hasRoom(unsigned Offset, size_t More) const {
  return lineBefore(endOfLine(Offset)).size() + More <= width();
}

static size_t countWord(StringRef Text, StringRef Word) {
  auto IsWord = [](char C) { return llvm::isAlnum(C) || C == '_'; };
  size_t Count = 0;
  for (size_t At = Text.find(Word); At != StringRef::npos;
       At = Text.find(Word, At + 1))
    Count += (At == 0 || !IsWord(Text[At - 1])) &&
             Text.substr(At + Word.size()).take_while(IsWord).empty();
  return Count;
}

size_t Editor::count(StringRef Word) const {
  return countWord(File->Text, Word);
}

std::string Editor::freshName(const Node &Scope, StringRef Words) const {
  const bool UsesCamelCase = Scope.find([](const Node &N) {
    return N.IsLocal && !N.FromMacro && !N.Name.empty() &&
           llvm::isLower(N.Name[0]) && llvm::any_of(N.Name, llvm::isUpper);
  });
  const StringRef Stem = Words.trim('_');
  std::string Base = Words.str();
  if (UsesCamelCase)
    Base.replace(Words.find(Stem), Stem.size(),
                 llvm::convertToCamelFromSnakeCase(Stem));
  auto IsTaken = [&](StringRef Name) {
    size_t InOtherFunctions = 0;
    File->root().find([&](const Node &N) {
      InOtherFunctions += N.IsLocal && !N.FromMacro && N.Name == Name &&
                          !Scope.contains(N) && !N.function()->contains(Scope);
      return false;
    });
    // A global, a member or a macro of that name would be hidden or clash.
    size_t InComments = 0;
    for (const Range &Each : File->Comments)
      InComments += countWord(File->Text.slice(Each.Begin, Each.End), Name);
    return count(Name) > InOtherFunctions + InComments ||
           Scope.find([&](const Node &N) { return N.Name == Name; });
  };
  std::string Name = Base;
  for (int Suffix = 2; IsTaken(Name); ++Suffix)
    Name = Base + std::to_string(Suffix);
  return Name;
}

bool Editor::replace(const Range &Old, const Twine &New) {
  std::string Text = New.str();
  for (const Range &Comment : File->Comments)
    if (Old.covers(Comment) &&
        !StringRef(Text).contains(File->Text.slice(Comment.Begin, Comment.End)))
      return refuse("a comment stands in the text that would be replaced");
  if (File->Text.slice(Old.Begin, Old.End).contains("\n#") ||
      !File->armOf({Old.Begin, Old.Begin}).covers(Old))
    return refuse("a directive stands in the text that would be replaced");
  Changes.push_back({Old, std::move(Text)});
  return true;
}

bool Editor::replace(const Node &Old, const Twine &New) {
  // A macro that gives nothing but this node can be replaced as a whole.
  if (Old.FromMacro && (Old.Parent->coincides(Old) || Old.Parent->FromMacro))
    return refuse(InMacro);
  return replace(static_cast<const Range &>(Old), New);
}

void Editor::insert(unsigned Offset, const Twine &New) {
  if (!New.str().empty())
    Changes.push_back({{Offset, Offset}, New.str()});
}

bool Editor::surround(const Node &Inner, const Twine &Before,
                      const Twine &After) {
  if (Inner.FromMacro && Inner.Parent->FromMacro)
    return refuse(InMacro);
  insert(Inner.Begin, Before);
  insert(Inner.End, After);
  return true;
}

bool Editor::canStandBeside(const Node &Statement) {
  if (Statement.Parent->FromMacro)
    return refuse(InMacro);
  if (isPython() && Statement.Parent->Is != Node::Block)
    return refuse("nothing can be put beside " + quoted(Statement));
  // Cython's `cdef T x = v` is outlined as the assignment alone.
  if (Code.edition() == Edition::Cython && !endsLine(Statement) &&
      lineBefore(Statement.Begin).ltrim().starts_with("cdef "))
    return refuse(quoted(Statement) + " is one of several declarators");
  return true;
}

bool Editor::remove(const Node &Statement) {
  if (!canStandBeside(Statement))
    return false;
  const bool IsOnly = Statement.Parent->Is == Node::Block
                          ? isPython() && Statement.Parent->Children.size() == 1
                          : Statement.Parent != &File->root();
  if (IsOnly)
    return replace(static_cast<const Range &>(Statement),
                   isPython() ? "pass" : "{}");
  const StringRef After =
      File->Text.slice(Statement.End, endOfLine(Statement.End));
  if (!startsLine(Statement) && endsLine(Statement)) {
    const StringRef Before = lineBefore(Statement.Begin);
    const size_t Gap =
        Before.size() - Before.rtrim(isPython() ? " \t;" : " \t").size();
    return replace(
        Range{static_cast<unsigned>(Statement.Begin - Gap), Statement.End}, "");
  }
  const unsigned Start = Statement.Begin - lineBefore(Statement.Begin).size();
  if (!After.trim().empty())
    return replace(Range{Statement.Begin,
                         static_cast<unsigned>(Statement.End + After.size() -
                                               After.ltrim(" \t;").size())},
                   "");
  const size_t End = Statement.End + After.size() + newline().size();
  return replace(
      Range{Start, static_cast<unsigned>(std::min(End, File->Text.size()))},
      "");
}

/// One under the other. A line that is too long breaks after a parenthesis.
std::string Editor::joined(const Lines &Added, const Node &Beside,
                           StringRef Indent) const {
  const std::string Break = (newline() + Indent).str();
  Lines Fitted;
  for (std::string Line : Added) {
    const size_t Open = Line.rfind(">(") != std::string::npos
                            ? Line.find('(')
                            : Line.find('(', Line.rfind("> ") + 1);
    if (Indent.size() + Line.size() > width() && Open != std::string::npos &&
        !StringRef(Line).contains('\n')) {
      const std::string Own = Break + StringRef(Line).take_while(isBlank).str();
      if (isPython() && Line.back() == ')')
        Line.insert(Line.size() - 1, Own);
      Line.insert(Open + 1, Own + "    ");
    }
    Fitted.push_back(std::move(Line));
  }
  return llvm::join(Fitted, startsLine(Beside) || isPython() ? Break : " ");
}

/// Where its first line starts, with a comment that suppresses a finding on it.
unsigned Editor::startOf(const Node &Statement) const {
  const StringRef Before = lineBefore(Statement.Begin);
  if (!startsLine(Statement) && !Before.ltrim().starts_with("cdef "))
    return Statement.Begin;
  const unsigned Start = Statement.Begin - Before.ltrim().size();
  for (const Range &Comment : File->Comments)
    if (Comment.End <= Start && startsLine(Comment) &&
        File->Text.slice(Comment.End, Start).trim().empty() &&
        File->Text.slice(Comment.Begin, Comment.End).contains("NOLINTNEXTLINE"))
      return Comment.Begin;
  return Start;
}

bool Editor::insertBefore(const Node &Statement, const Lines &Added) {
  if (Added.empty() || !canStandBeside(Statement))
    return Added.empty();
  const unsigned Start = startOf(Statement);
  const StringRef Indent = indentAt(Start);
  const bool OwnLine = startsLine({Start, Start});
  if (isPython() && !OwnLine) {
    insert(Start, llvm::join(Added, "; ") + "; ");
    return true;
  }
  const std::string Text = joined(Added, Statement, Indent) +
                           (OwnLine ? newline() + Indent : Twine(" ")).str();
  const Node &Outer = *Statement.Parent;
  if (Outer.Is == Node::Block || Outer.Is == Node::Label) {
    insert(Start, Text);
    return true;
  }
  if (!File->armOf(Statement).covers(Outer))
    return refuse(quoted(Statement) + " depends on an #if and has no braces");
  unsigned Head = File->Text.take_front(Start).rtrim().size();
  for (const Range &Comment : llvm::reverse(File->Comments))
    if (Comment.Begin < Head && Head <= Comment.End)
      Head = File->Text.take_front(Comment.Begin).rtrim().size();
  const bool EndsLine = OwnLine && endsLine(Statement);
  insert(Head, " {");
  insert(Start, Text);
  insert(EndsLine ? endOfLine(Statement.End) : Statement.End,
         (EndsLine ? newline() + indentAt(Head) : Twine(" ")) + "}");
  return true;
}

bool Editor::insertAfter(const Node &Statement, const Lines &Added) {
  if (!canStandBeside(Statement))
    return false;
  const Node &Outer = *Statement.Parent;
  if (Outer.isStatement() && Outer.Is != Node::Block && Outer.Is != Node::Label)
    return surround(Statement, "{ ", " " + llvm::join(Added, " ") + " }");
  const unsigned Start = startOf(Statement);
  const Node &Opener =
      Outer.Is == Node::Block && isPython() ? Outer : Statement;
  const bool OwnLine =
      endsLine(Statement) &&
      (startsLine({Start, Start}) || (isPython() && startsLine(Opener)));
  if (!OwnLine) {
    const StringRef Gap = isPython() ? "; " : " ";
    insert(Statement.End, Gap + llvm::join(Added, Gap));
    return true;
  }
  const StringRef Indent = indentAt(Start);
  insert(endOfLine(Statement.End),
         newline() + Indent + joined(Added, Statement, Indent));
  return true;
}

void Editor::indent(const Range &Block, StringRef Step) {
  for (size_t At = File->Text.find('\n', Block.Begin); At < Block.End;
       At = File->Text.find('\n', At + 1)) {
    const auto Start = static_cast<unsigned>(At + 1);
    auto Splits = [&](const Range &R) {
      return R.Begin <= At && Start < R.End;
    };
    const auto Code = static_cast<unsigned>(Start + indentAt(Start).size());
    const bool IsRemoved = llvm::any_of(Changes, [&](const Change &Each) {
      return Each.Begin <= Start && Start < Each.End;
    });
    if (Code != endOfLine(Start) && !IsRemoved &&
        llvm::none_of(File->Verbatim, Splits) &&
        llvm::none_of(File->Comments, Splits))
      insert(Start, Step);
  }
}

bool Editor::encloseInline(const Node &First, const Node &Last,
                           const Twine &Head) {
  insert(First.Begin, Head + " { ");
  insert(Last.End, " }");
  return true;
}

bool Editor::enclose(const Node &First, const Node &Last, const Twine &Head,
                     const Lines &Tail) {
  if (!canStandBeside(First))
    return false;
  const unsigned Start = startOf(First);
  const bool Opens = startsLine({Start, Start});
  if (!isPython() && (!Opens || !endsLine(Last)))
    return encloseInline(First, Last, Head);
  if (First.Parent->Is != Node::Block || (!Opens && !startsLine(*First.Parent)))
    return refuse(quoted(First) + " shares its line with a block's head");
  for (const StringRef Line :
       llvm::split(File->Text.slice(Start, Last.End), '\n'))
    if (isPython() && Line.ltrim().starts_with("cdef "))
      return refuse("Cython allows no cdef in the block that would be made");

  const StringRef Indent = indentAt(Start);
  const std::string Break = (newline() + Indent).str();
  const std::string Step = indentStep(First);
  auto BreakAt = [&](unsigned End, unsigned Next) {
    return replace(Range{End, Next}, Break);
  };
  if (!Opens &&
      !BreakAt(File->Text.take_front(Start).rtrim(" \t;").size(), Start))
    return false;
  // Follow the function in where it puts a nested block's brace.
  const Node *Nested = First.function()->find([](const Node &N) {
    return N.Is == Node::Block && N.Parent->Is == Node::If && !N.FromMacro;
  });
  const std::string Brace = (Nested && startsLine(*Nested) ? Break : " ") + "{";
  insert(Start, Head + (isPython() ? ":" : Brace) + Break + Step);
  indent({Start, Last.End}, Step);
  std::string Closing = isPython() ? "" : Break + "}";
  if (!Tail.empty())
    Closing += Break + joined(Tail, First, Indent);
  insert(endsLine(Last) ? endOfLine(Last.End) : Last.End, Closing);
  return endsLine(Last) || BreakAt(Last.End, Last.next()->Begin);
}

} // namespace cujit::fix
