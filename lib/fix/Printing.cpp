#include "lib/fix/Printing.h"
#include "lib/api/Names.h"
#include "lib/fix/Expressions.h"

using cujit::models::Effect;
using cujit::models::Role;
using llvm::StringRef;

namespace cujit::fix {

bool Printout::endsLine(bool WasEnded) const {
  for (const Piece &Each : Pieces)
    if (!IsRecord && (Each.Value || !Each.Text.empty()))
      WasEnded = StringRef(Each.Text).ends_with("\n");
  return WasEnded;
}

static void addValue(std::vector<Piece> &Pieces, const Node &Shown);

/// Adds a format's text and its fields' values. \p Conversions, if given, gets
/// the last letter of the field of each argument.
static void addFormat(std::vector<Piece> &Pieces, StringRef Format, Nodes Args,
                      bool Braces, std::string *Conversions = nullptr) {
  const StringRef Opener = Braces ? "{" : "%";
  while (!Format.empty()) {
    const size_t Start = Format.find(Opener);
    Pieces.push_back({Format.take_front(Start).str()});
    Format = Format.substr(Start).substr(1);
    if (Start == StringRef::npos || Format.consume_front(Opener))
      continue;
    const size_t End = Format.find_first_of(Braces ? "}" : "diouxXeEfFgGcsprn");
    const StringRef Field = Format.take_front(End + 1);
    Format = Format.substr(Field.size() + (Field.empty() ? 1 : 0));
    const size_t Taken = std::min(Field.count('*') + 1, Args.size());
    if (Conversions && !Field.empty())
      Conversions->append(Taken, Field.back());
    for (const Node *Each : Args.take_front(Taken))
      if (Each == Args[Taken - 1] || !isPure(*Each))
        addValue(Pieces, *Each);
    Args = Args.drop_front(Taken);
  }
  for (const Node *Unused : Args)
    addValue(Pieces, *Unused);
}

static void addValue(std::vector<Piece> &Pieces, const Node &Shown) {
  const Node *Left = Shown.child(0);
  const Node *Object = receiverOf(Shown);
  if (const auto Text = literalText(&Shown)) {
    Pieces.push_back({Text->str()});
  } else if (Shown.Is == Node::Number && !Shown.Name.empty()) {
    Pieces.push_back({Shown.Name});
  } else if (Shown.Library == "endl") {
    Pieces.push_back({"\n"});
  } else if (Shown.Library == "flush") {
    return;
  } else if (Shown.Is == Node::Text ||
             (Shown.Is == Node::Binary && Shown.Name == "+" &&
              Shown.Holds != Type::Pointer && Shown.Holds != Type::Integer)) {
    for (const Node *Part : Shown.Children)
      addValue(Pieces, *Part);
  } else if (Shown.Is == Node::Binary && Shown.Name == "%" &&
             literalText(Left)) {
    const Node *Right = Shown.child(1);
    addFormat(Pieces, Left->Name,
              Right->Is == Node::List ? Nodes(Right->Children) : Nodes(Right),
              /*Braces=*/false);
  } else if (Shown.Name == "format" && literalText(Object)) {
    addFormat(Pieces, Object->Name, argumentsOf(Shown), /*Braces=*/true);
  } else {
    Pieces.push_back({"", &Shown});
  }
}

static bool isStandardStream(const Node &Stream) {
  return isOneOf(Stream.Library, {"stdout", "stderr", "cout", "cerr", "clog",
                                  "sys.stdout", "sys.stderr"});
}

const Node *redirectionIn(const Node &Function) {
  return Function.find([](const Node &N) {
    if (isStandardStream(N))
      return mayChange(N) && !callTaking(N) && !N.enclosing(Node::Hidden);
    return N.Is == Node::Call &&
           isOneOf(N.Name, {"dup2", "freopen", "rdbuf", "redirect_stderr",
                            "redirect_stdout"});
  });
}

static Printout printoutOfChain(const Node &Chain) {
  const Node &Left = *Chain.child(0);
  Printout Result;
  if (Left.Library == Chain.Library)
    Result = printoutOfChain(Left);
  else
    Result.ToStandardStream = isStandardStream(Left);
  addValue(Result.Pieces, *Chain.child(1));
  return Result;
}

/// Python's print, and the logging calls that take a format.
static Printout printoutInPython(const Node &Call, Effect Does) {
  Printout Result{{}, true, Does == Effect::Logs};
  llvm::SmallVector<const Node *> Shown;
  const Node *End = nullptr;
  for (const Node *Arg : argumentsOf(Call)) {
    if (Arg->Keyword == "file")
      Result.ToStandardStream = isStandardStream(*Arg);
    else if (Arg->Keyword == "end")
      End = Arg;
    else if (!isOneOf(Arg->Keyword, {"flush", "stacklevel"}))
      Shown.push_back(Arg);
  }
  for (const Node *Each : Shown)
    addValue(Result.Pieces, *Each);
  if (End)
    addValue(Result.Pieces, *End);
  else if (Does == Effect::PrintsLine)
    Result.Pieces.push_back({"\n"});
  return Result;
}

std::optional<Printout> printoutOf(const Node &Expression) {
  if (Expression.Library == "ostream::<<")
    return printoutOfChain(Expression);
  const models::Function *Model = modelOf(Expression);
  if (!Model ||
      !llvm::is_contained({Effect::Prints, Effect::PrintsLine, Effect::Logs},
                          Model->Does))
    return std::nullopt;
  if (Model->Roles == "a")
    return printoutInPython(Expression, Model->Does);
  Printout Result{{}, true};
  const auto Operands = operandsOf(Expression);
  for (const auto &[Position, Each] : llvm::enumerate(Operands)) {
    const Role Plays = Model->role(Position);
    if (Plays == Role::Stream) {
      Result.ToStandardStream = isStandardStream(*Each);
    } else if (Plays == Role::Format && literalText(Each)) {
      addFormat(Result.Pieces, Each->Name,
                Nodes(Operands).drop_front(Position + 1), /*Braces=*/false);
      break;
    } else if (Plays != Role::Count && Plays != Role::Unit) {
      addValue(Result.Pieces, *Each);
    }
  }
  if (Model->Does == Effect::PrintsLine)
    Result.Pieces.push_back({"\n"});
  return Result;
}

bool isReadAsCString(const Node &Call, const Node &Argument) {
  const Nodes Args = argumentsOf(Call).drop_front(
      modelOf(Call)->Roles.find(static_cast<char>(Role::Format)));
  if (Args[0] == &Argument)
    return true;
  if (!literalText(Args[0]))
    return false;
  std::vector<Piece> Pieces;
  std::string Conversions;
  addFormat(Pieces, Args[0]->Name, Args.drop_front(), /*Braces=*/false,
            &Conversions);
  return StringRef(Conversions)
      .substr(llvm::find(Args, &Argument) - Args.begin() - 1)
      .starts_with("s");
}

} // namespace cujit::fix
