#include "lib/kernel/Parameters.h"

using llvm::StringRef;

namespace cujit::kernel {
namespace {

/// What a parameter's tokens tell, whatever its names stand for.
struct Shape {
  Tokens Written;   ///< Without its default.
  std::string Type; ///< To ask about; empty if it cannot be known.
  bool IsPointer = false;
  /// Otherwise it counts only if Clang understands it.
  bool IsOneParameter = false;
  bool MayBeFollowed = false;
};

} // namespace

static bool isQualifier(const Token &Each) {
  return Each.isAny({"const", "volatile", "__restrict__", "__restrict",
                     "struct", "class", "union", "enum", "typename",
                     "register"});
}

static bool isBuiltinType(const Token &Each) {
  return Each.isAny({"void", "bool", "char", "short", "int", "long", "signed",
                     "unsigned", "float", "double", "wchar_t", "char16_t",
                     "char32_t", "__int128", "_Float16"});
}

/// Drops qualifiers and one type, such as `unsigned int` or `a::b<c>`.
static Tokens afterType(Tokens Rest) {
  Rest = Rest.drop_while(isQualifier);
  if (!Rest.empty() && isBuiltinType(Rest[0]))
    return Rest.drop_while([](const Token &Each) {
      return isQualifier(Each) || isBuiltinType(Each);
    });
  for (bool WantsName = true; !Rest.empty();) {
    size_t Length = 1;
    if (Rest[0].is("<"))
      Length = std::min(closerOf(Rest, 0) + 1, Rest.size());
    else if (!Rest[0].is("::") && (!WantsName || Rest[0].Is != Token::Name))
      break;
    WantsName = Rest[0].is("::");
    Rest = Rest.drop_front(Length);
  }
  return Rest;
}

static Shape shapeOf(Tokens Whole) {
  constexpr size_t MostTokens = 200;
  Shape Result;
  Result.Written = Whole =
      Whole.take_until([](const Token &Each) { return Each.is("="); });
  if (Whole.empty() || Whole.size() > MostTokens ||
      llvm::any_of(Whole, [](const Token &Each) {
        return Each.isAny({"...", "{", "}"});
      }))
    return Result;

  Tokens Rest = afterType(Whole);
  const bool HasType = Rest.size() < Whole.drop_while(isQualifier).size();
  const bool IsBuiltin =
      llvm::any_of(Whole.drop_back(Rest.size()), isBuiltinType);
  for (; !Rest.empty() && (isQualifier(Rest[0]) || Rest[0].isAny({"*", "&"}));
       Rest = Rest.drop_front())
    Result.IsPointer |= !isQualifier(Rest[0]);
  Result.Type = join(Whole.drop_back(Rest.size()));
  const Token *Name = nullptr;
  if (!Rest.empty() && Rest[0].Is == Token::Name) {
    Name = Rest.data();
    Rest = Rest.drop_front();
  }
  if (!Rest.empty() && Rest[0].is("[")) {
    Result.IsPointer = true;
    Result.Type += '*';
  }
  while (!Rest.empty() && Rest[0].is("["))
    Rest = Rest.drop_front(std::min(closerOf(Rest, 0) + 1, Rest.size()));

  // A word on its own may be a macro for any number of parameters.
  const bool IsAlone = !Name && !Result.IsPointer && !IsBuiltin;
  const bool HasTail = !Rest.empty();
  const bool EndsInHole = HasTail && Rest[0].isHole();
  if (!HasType || IsAlone ||
      (HasTail && Rest[0].Is != Token::Name &&
       !(Name && Name->isHole() && Result.IsPointer))) {
    Result.Type = join(Whole);
    return Result;
  }
  Result.IsOneParameter =
      !HasTail || IsBuiltin || Result.IsPointer || EndsInHole;
  Result.MayBeFollowed = HasTail || (Name && Name->isHole());
  // What stands where the name should may be more of the type.
  if (!Result.IsPointer &&
      ((HasTail && !EndsInHole) || (Name && Name->Spelling[0] == '$')))
    Result.Type.clear();
  return Result;
}

std::string shown(StringRef Marked) {
  std::string Result;
  for (const char C : Marked)
    if (C == '$')
      Result += "...";
    else if (!llvm::isSpace(C))
      Result += C;
    else if (!Result.empty() && Result.back() != ' ')
      Result += ' ';
  return Result;
}

static std::optional<Location> locate(const Source &From, Place At) {
  if (At.File == Place::Nowhere)
    return std::nullopt;
  return textOf(From, At.File).locate(At.Begin, At.End - At.Begin);
}

static std::string spell(Tokens Words) {
  std::string Result;
  for (const Token &Each : Words) {
    if (!Result.empty() && isWordCharacter(Result.back()) &&
        (Each.Is != Token::Other || Each.isAny({"*", "&"})))
      Result += ' ';
    Result += Each.Spelling;
  }
  return Result;
}

/// \p Words lie in a list, so there is a token on either side of them.
static Parameter place(const Source &From, Tokens Words) {
  Parameter Result;
  Place At = Words.front().At;
  const Token &Before = *(Words.begin() - 1);
  Result.Spelling = shown(spell(Words));
  if (At.File != Place::Nowhere && At.File == Words.back().At.File &&
      At.Begin < Words.back().At.End && !Before.IsFromMacro &&
      !Words.end()->IsFromMacro) {
    At.End = Words.back().At.End;
    const std::string Written = markHoles(
        textOf(From, At.File).Characters.substr(At.Begin, At.End - At.Begin));
    if (Written.find_first_of("/#\\()") == std::string::npos)
      Result.Spelling = shown(Written);
  }
  Result.Where = locate(From, At);
  return Result;
}

static std::string whyListEnds(Tokens Words) {
  if (llvm::any_of(Words, [](const Token &Each) { return Each.isHole(); }))
    return "a part of its parameter list is not known";
  return "'" + spell(Words.take_front(12)) +
         "' may stand for any number of parameters";
}

Signature signatureOf(const Source &From, const Variant &In, const Kernel &Of,
                      StringRef TemplateArguments, Prober &Types) {
  Signature Result;
  Result.Name = shown(Of.Name->Spelling);
  Result.Where = locate(From, Of.Name->At);

  const Tokens List = Of.Parameters.drop_front().drop_back();
  std::vector<Shape> Shapes;
  std::vector<std::string> Questions;
  if (List.size() != 1 || !List[0].is("void"))
    for (const Tokens Each : splitAtCommas(List))
      Questions.push_back(Shapes.emplace_back(shapeOf(Each)).Type);
  Questions.push_back(Of.MostThreads.empty() || Of.MostThreads.size() > 200
                          ? ""
                          : "char (*)[" + join(Of.MostThreads) + "]");
  const std::vector<Probed> Answers = Types.probe(
      In.Declared, Of, TemplateArguments, Questions, In.Code.HasPragmaPack);
  Result.MostThreads = Answers.back().Extent;

  // A header that is included among the parameters may add to them.
  const size_t First = Of.Parameters.data() - In.Code.All.data();
  const Token *Unseen = nullptr;
  for (const Gap &Each : llvm::reverse(In.Code.Gaps))
    if (First < Each.NextToken && Each.NextToken < First + Of.Parameters.size())
      Unseen = &In.Code.All[Each.NextToken];

  for (const auto &[Form, Answer] : llvm::zip(Shapes, Answers)) {
    if (Unseen && Unseen < Form.Written.end())
      break;
    if (Form.IsOneParameter || Answer.Own.isKnown()) {
      Parameter &Added =
          Result.Parameters.emplace_back(place(From, Form.Written));
      Added.Own =
          Form.IsPointer && Form.IsOneParameter ? Type::pointer() : Answer.Own;
      Added.Pointee = Answer.Pointee;
      if (!Form.MayBeFollowed)
        continue;
    }
    Result.WhyIncomplete = whyListEnds(Form.Written);
    break;
  }
  if (Unseen)
    Result.WhyIncomplete = "its parameter list includes a header out of view";
  return Result;
}

static void keepCommon(Type &Kept, const Type &Other) {
  if (Kept == Other && Kept.Alignment == Other.Alignment)
    return;
  Kept = {Kept.Is == Type::Record && Other.Is == Type::Record ? Type::Record
                                                              : Type::Unknown};
}

void keepCommon(Signature &Kept, const Signature &Other, StringRef Why) {
  if (Kept.WhyIncomplete.empty())
    Kept.WhyIncomplete = Other.WhyIncomplete;
  if (Kept.Parameters.size() != Other.Parameters.size()) {
    if (Kept.WhyIncomplete.empty())
      Kept.WhyIncomplete = Why;
    Kept.Parameters.resize(
        std::min(Kept.Parameters.size(), Other.Parameters.size()));
  }
  for (auto [Mine, Theirs] : llvm::zip(Kept.Parameters, Other.Parameters)) {
    keepCommon(Mine.Own, Theirs.Own);
    keepCommon(Mine.Pointee, Theirs.Pointee);
  }
  if (Kept.MostThreads != Other.MostThreads)
    Kept.MostThreads.reset();
}

} // namespace cujit::kernel
