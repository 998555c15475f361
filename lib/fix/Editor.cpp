#include "lib/fix/Editor.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
using llvm::Twine;

namespace cujit::fix {

static constexpr StringRef InMacro =
    "a macro supplies the text that would have to change";
static constexpr StringRef SharesLine =
    "the statement does not have a line of its own";

llvm::Expected<Rewrite> Editor::finish(bool Succeeded) {
  const bool ChangesNothing =
      !Result.Changes.empty() &&
      llvm::all_of(Result.Changes, [&](const Change &Each) {
        return Each.Begin < Each.End &&
               Each.Text == Text.slice(Each.Begin, Each.End);
      });
  if (Succeeded && !ChangesNothing)
    return std::move(Result);
  return llvm::createStringError(
      Refusal.empty() ? "the code is not in a form that can be rewritten safely"
                      : Refusal);
}

bool Editor::refuse(const Twine &Reason) {
  Refusal = Reason.str();
  return false;
}

const Node *Editor::at(const ir::Span &Where, Node::Kind Kind) const {
  return Where.Path == Result.Path ? Tree.at(Where, Kind) : nullptr;
}

const Node *Editor::call() {
  const Node *Call = at(Wanted.Call, Node::Call);
  if (!Call || Call->FromMacro || !Call->statement()) {
    refuse(InMacro);
    return nullptr;
  }
  if (Call->statement()->HasError) {
    refuse("the code around it did not parse");
    return nullptr;
  }
  return Call;
}

std::string Editor::textWith(const Node &Outer, const Node &Inner,
                             const Twine &New) const {
  return (Text.slice(Outer.Begin, Inner.Begin) + New +
          Text.slice(Inner.End, Outer.End))
      .str();
}

StringRef Editor::newline() const {
  const size_t First = Text.find('\n');
  return First != StringRef::npos && First > 0 && Text[First - 1] == '\r'
             ? "\r\n"
             : "\n";
}

StringRef Editor::lineBefore(unsigned Offset) const {
  return Text.slice(Text.take_front(Offset).rfind('\n') + 1, Offset);
}

StringRef Editor::indentAt(unsigned Offset) const {
  return Text.substr(Offset - lineBefore(Offset).size()).take_while([](char C) {
    return C == ' ' || C == '\t';
  });
}

bool Editor::startsLine(const Node &Statement) const {
  return lineBefore(Statement.Begin).size() == indentAt(Statement.Begin).size();
}

unsigned Editor::endOfLine(unsigned Offset) const {
  return std::min(Text.find_first_of("\r\n", Offset), Text.size());
}

std::string Editor::indentStep(const Node &Statement) const {
  const StringRef Own = indentAt(Statement.Begin);
  for (const Node *Outer = Statement.Parent; Outer; Outer = Outer->Parent)
    if (const StringRef Theirs = indentAt(Outer->Begin);
        Theirs.size() < Own.size() && Own.starts_with(Theirs))
      return Own.drop_front(Theirs.size()).str();
  return isPython() ? "    " : "  ";
}

static bool isWordCharacter(char C) { return llvm::isAlnum(C) || C == '_'; }

static bool hasWord(StringRef Text, StringRef Word) {
  for (size_t At = Text.find(Word); At != StringRef::npos;
       At = Text.find(Word, At + 1))
    if ((At == 0 || !isWordCharacter(Text[At - 1])) &&
        Text.substr(At + Word.size()).take_while(isWordCharacter).empty())
      return true;
  return false;
}

std::string Editor::freshName(const Node &Scope, StringRef Words) const {
  const bool UsesCamelCase = Scope.find([](const Node &N) {
    return N.Is == Node::Variable && !N.Name.empty() &&
           llvm::isLower(N.Name[0]) && llvm::any_of(N.Name, llvm::isUpper);
  });
  const StringRef Stem = Words.trim('_');
  const std::string Base = !UsesCamelCase
                               ? Words.str()
                               : (Words.take_front(Words.find(Stem)) +
                                  llvm::convertToCamelFromSnakeCase(Stem) +
                                  Words.substr(Words.find(Stem) + Stem.size()))
                                     .str();
  std::string Name = Base;
  auto IsTaken = [&] {
    return hasWord(text(Scope), Name) ||
           llvm::any_of(Added.Sizes, [&](const auto &Each) {
             return Scope.Begin <= Each.first && Each.first < Scope.End &&
                    StringRef(Each.second).split('.').first == Name;
           });
  };
  for (int Suffix = 2; IsTaken(); ++Suffix)
    Name = Base + std::to_string(Suffix);
  return Name;
}

void Editor::replace(unsigned Begin, unsigned End, const Twine &New) {
  Result.Changes.push_back({Change::Replace, Begin, End, New.str()});
}

bool Editor::replace(const Node &Old, const Twine &New) {
  // A macro that gives nothing but this node can be replaced as a whole.
  if (Old.FromMacro &&
      (!Old.Parent ||
       (Old.Parent->Begin == Old.Begin && Old.Parent->End == Old.End) ||
       Old.Parent->FromMacro))
    return refuse(InMacro);
  replace(Old.Begin, Old.End, New);
  return true;
}

bool Editor::surround(const Node &Inner, const Twine &Before,
                      const Twine &After) {
  if (Inner.FromMacro && Inner.Parent->FromMacro)
    return refuse(InMacro);
  if (!Before.str().empty())
    replace(Inner.Begin, Inner.Begin, Before);
  if (!After.str().empty())
    replace(Inner.End, Inner.End, After);
  return true;
}

bool Editor::remove(const Node &Statement) {
  const unsigned End = endOfLine(Statement.End);
  if (!startsLine(Statement) ||
      !Text.slice(Statement.End, End).trim().empty() ||
      Statement.Parent->Is != Node::Block ||
      Statement.Parent->Children.size() == 1)
    return refuse(SharesLine);
  // Clang widens a pure removal over white space, so the line before keeps its
  // line end by replacement.
  const unsigned Start =
      Statement.Begin - lineBefore(Statement.Begin).size() - newline().size();
  replace(Start, std::min<size_t>(End + newline().size(), Text.size()),
          newline());
  return true;
}

bool Editor::insertBefore(const Node &Statement,
                          llvm::ArrayRef<std::string> Lines,
                          Change::Form Shape) {
  if (Lines.empty())
    return true;
  const bool NeedsBraces = Statement.Parent->Is != Node::Block;
  const std::string Break = (newline() + indentAt(Statement.Begin)).str();
  if (isPython() ? !startsLine(Statement) : Statement.Parent->FromMacro)
    return refuse(SharesLine);
  const Change::Form Closing =
      Shape == Change::Leading ? Change::Trailing : Shape;
  const unsigned HeadEnd = Text.take_front(Statement.Begin).rtrim().size();
  if (NeedsBraces && startsLine(Statement) &&
      !lineBefore(HeadEnd).contains("//") &&
      endOfLine(Statement.End) == Statement.End) {
    Result.Changes.push_back({Shape, HeadEnd, Statement.Begin,
                              " {" + Break + llvm::join(Lines, Break) + Break});
    Result.Changes.push_back(
        {Closing, Statement.End, Statement.End,
         (newline() + indentAt(Statement.Parent->Begin) + "}").str()});
    return true;
  }
  if (NeedsBraces || !startsLine(Statement)) {
    Result.Changes.push_back(
        {Shape, Statement.Begin, Statement.Begin,
         (NeedsBraces ? "{ " : "") + llvm::join(Lines, " ") + " "});
    if (NeedsBraces)
      Result.Changes.push_back({Closing, Statement.End, Statement.End, " }"});
    return true;
  }
  Result.Changes.push_back({Shape, Statement.Begin, Statement.Begin,
                            llvm::join(Lines, Break) + Break});
  return true;
}

bool Editor::insertAfter(const Node &Statement,
                         llvm::ArrayRef<std::string> Lines,
                         Change::Form Shape) {
  const unsigned End = endOfLine(Statement.End);
  const StringRef Rest = Text.slice(Statement.End, End).trim();
  const bool EndsLine =
      Rest.empty() || Rest.starts_with(isPython() ? "#" : "//");
  const bool OpensLine =
      startsLine(Statement) ||
      lineBefore(Statement.Begin).ltrim().starts_with("cdef ");
  if (isPython() ? !EndsLine || !OpensLine : Statement.Parent->FromMacro)
    return refuse(SharesLine);
  if (Statement.Parent->Is != Node::Block && Statement.Is != Node::Variable)
    return surround(Statement, "{ ", " " + llvm::join(Lines, " ") + " }");
  if (!EndsLine) {
    Result.Changes.push_back(
        {Shape, Statement.End, Statement.End, " " + llvm::join(Lines, " ")});
    return true;
  }
  const std::string Break = (newline() + indentAt(Statement.Begin)).str();
  Result.Changes.push_back({Shape, End, End, Break + llvm::join(Lines, Break)});
  return true;
}

bool Editor::guard(const Node &First, const Node &Last,
                   const Twine &Condition) {
  const unsigned End = endOfLine(Last.End);
  const StringRef Rest = Text.slice(Last.End, End).trim();
  if (!startsLine(First) ||
      (!Rest.empty() && !Rest.starts_with(isPython() ? "#" : "//")))
    return refuse(SharesLine);
  for (const StringRef Line : llvm::split(Text.slice(First.Begin, End), '\n'))
    if (Line.ltrim().starts_with(isPython() ? "cdef " : "#"))
      return refuse(
          "a declaration or directive stands among the statements to guard");
  const Node &Block = *First.Parent;
  if (Block.find([&](const Node &N) {
        return N.Is == Node::Text && N.Begin >= First.Begin && N.End <= End &&
               text(N).contains('\n') &&
               (isPython() || text(N).contains("R\"") ||
                text(N).contains("\\\n"));
      }))
    return refuse(
        "indenting the statements would change a string that spans lines");

  const std::string Break = (newline() + indentAt(First.Begin)).str();
  const std::string Step = indentStep(First);
  std::string Opening = ("if " + Condition + ":").str();
  if (!isPython()) {
    // Follow the function in where it puts a nested block's brace.
    const Node *Nested =
        Block.enclosing(Node::Function)->find([](const Node &N) {
          return N.Is == Node::Block && N.Parent->Is == Node::If &&
                 !N.FromMacro;
        });
    Opening = ("if (" + Condition + ")" +
               (Nested && startsLine(*Nested) ? Break : " ") + "{")
                  .str();
  }
  Result.Changes.push_back({Change::Guard, First.Begin, End,
                            Opening + Break + Step,
                            isPython() ? "" : Break + "}", Step});
  return true;
}

void Editor::include(StringRef Header, const Node &User) {
  const std::string Bracketed = ("<" + Header + ">").str();
  // The last #include of each open conditional, outermost first.
  llvm::SmallVector<unsigned> Places{0};
  for (StringRef Line : llvm::split(Text.take_front(User.Begin), '\n')) {
    const unsigned Next = Line.end() - Text.begin() + 1;
    Line = Line.ltrim();
    if (!Line.consume_front("#"))
      continue;
    Line = Line.ltrim();
    if (Line.starts_with("if"))
      Places.push_back(Places.back());
    else if (Line.starts_with("el") && Places.size() > 1)
      Places.back() = Places[Places.size() - 2];
    else if (Line.starts_with("endif") && Places.size() > 1)
      Places.pop_back();
    else if (Line.starts_with("include") && Places.back() != ~0U)
      Places.back() = Line.contains(Bracketed) ? ~0U : Next;
  }
  if (Places.back() == ~0U)
    return;
  const unsigned Place = Places.back() == 0 && Text.starts_with("\xEF\xBB\xBF")
                             ? 3
                             : Places.back();
  replace(Place, Place, "#include " + Bracketed + newline());
}

std::optional<std::string> Editor::ctypesPrefix(StringRef Name) {
  std::optional<unsigned> FromImport;
  for (const StringRef Line : llvm::split(Text, '\n')) {
    StringRef Rest = Line.split('#').first.rtrim();
    if (Rest.consume_front("from ctypes import ")) {
      if (Rest == "*" || hasWord(Rest, Name))
        return "";
      FromImport = Line.begin() - Text.begin();
    } else if (Rest.consume_front("import ")) {
      for (StringRef Item : llvm::split(Rest, ',')) {
        Item = Item.trim();
        if (Item == "ctypes" || Item.consume_front("ctypes as "))
          return (Item + ".").str();
      }
    }
  }
  if (!FromImport) {
    refuse("the module does not import ctypes at its top level");
    return std::nullopt;
  }
  const Change Import{Change::Replace, *FromImport, *FromImport,
                      ("import ctypes" + newline()).str()};
  if (!llvm::is_contained(Result.Changes, Import))
    Result.Changes.push_back(Import);
  return "ctypes.";
}

bool rewriteCommon(Editor &E) {
  switch (E.Wanted.What) {
  case Kind::SizeFromQuery:
    return sizeFromQuery(E);
  case Kind::MatchQuery:
    return matchQuery(E);
  case Kind::ReserveToResize:
    return reserveToResize(E);
  case Kind::RoomForTerminator:
    return roomForTerminator(E);
  case Kind::ClampLogSize:
    return clampLogSize(E);
  case Kind::AddGuard:
    return guardLog(E);
  case Kind::AddDestroy:
    return addDestroy(E);
  case Kind::OptionCount:
    return correctCount(E);
  case Kind::OptionSpelling:
    return correctSpelling(E);
  case Kind::DropTerminator:
    return dropTerminator(E);
  case Kind::FullSize:
    return useFullSize(E);
  default:
    return E.refuse("there is no such rewrite for this language");
  }
}

} // namespace cujit::fix
