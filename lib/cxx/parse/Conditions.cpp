#include "lib/cxx/parse/Conditions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace cujit::cxx {
namespace {

/// None where it depends on a macro that is not a number.
using Value = std::optional<int64_t>;

/// Evaluates a condition. Clang's own evaluator works only inside a running
/// preprocessor, and the search below tries thousands of sets of macros.
class Evaluator {
public:
  Evaluator(ArrayRef<std::string> Tokens, const Pins &Macros)
      : Rest(Tokens), Macros(Macros) {}

  Value expression(int MinPrecedence = 1);

private:
  StringRef peek() const { return Rest.empty() ? "" : StringRef(Rest.front()); }
  StringRef take() {
    const StringRef Token = peek();
    Rest = Rest.drop_front(!Rest.empty());
    return Token;
  }
  bool accept(StringRef Token) { return peek() == Token && !take().empty(); }
  MacroValue macro(StringRef Name) const;
  Value operand();

  ArrayRef<std::string> Rest;
  const Pins &Macros;
};

struct Requirement {
  const Arm *Branch;
  bool Holds;
};

/// Mends the first requirement that fails by changing one of its macros.
class Search {
public:
  Search(std::vector<Requirement> Needs, MacroLookup Earlier);
  std::optional<Pins> run();

private:
  bool repair(unsigned ChangesLeft);
  std::vector<MacroValue> candidates(StringRef Name, bool IsCalled) const;

  std::vector<Requirement> Needs;
  std::vector<int64_t> Numbers;
  Pins Macros;
  Pins Changed;
  int StepsLeft = 20000;
};

} // namespace

static constexpr size_t LongestCondition = 500;

std::optional<int64_t> parseInteger(StringRef Literal) {
  int64_t Number = 0;
  if (Literal.rtrim("uUlL").getAsInteger(0, Number))
    return std::nullopt;
  return Number;
}

static bool isMacroName(StringRef Token) {
  return !Token.empty() && (llvm::isAlpha(Token[0]) || Token[0] == '_') &&
         !llvm::is_contained<std::initializer_list<StringRef>>(
             {"defined", "true", "false", "not", "and", "or"}, Token);
}

/// The toolkit's two version macros always agree.
static std::string canonical(StringRef Name) {
  return Name == "CUDART_VERSION" ? "CUDA_VERSION" : Name.str();
}

static int precedence(StringRef Operator) {
  static constexpr std::pair<StringRef, int> Table[] = {
      {"||", 1}, {"or", 1}, {"&&", 2}, {"and", 2}, {"|", 3},
      {"^", 4},  {"&", 5},  {"==", 6}, {"!=", 6},  {"<", 7},
      {">", 7},  {"<=", 7}, {">=", 7}, {"<<", 8},  {">>", 8},
      {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10},  {"%", 10}};
  for (const auto &[Spelling, Level] : Table)
    if (Spelling == Operator)
      return Level;
  return 0;
}

static Value apply(StringRef Operator, Value Left, Value Right) {
  if (precedence(Operator) == 1 && (Left.value_or(0) || Right.value_or(0)))
    return 1;
  if (precedence(Operator) == 2 && (Left == 0 || Right == 0))
    return 0;
  if (!Left || !Right)
    return std::nullopt;
  const int64_t L = *Left;
  const int64_t R = *Right;
  const auto Bits = static_cast<uint64_t>(L); // Unsigned, to wrap.
  if (precedence(Operator) <= 2)
    return precedence(Operator) == 2;
  return llvm::StringSwitch<Value>(Operator)
      .Case("|", L | R)
      .Case("^", L ^ R)
      .Case("&", L & R)
      .Case("==", L == R)
      .Case("!=", L != R)
      .Case("<", L < R)
      .Case(">", L > R)
      .Case("<=", L <= R)
      .Case(">=", L >= R)
      .Case("<<", Bits << (R & 63))
      .Case(">>", L >> (R & 63))
      .Case("+", Bits + R)
      .Case("-", Bits - R)
      .Case("*", Bits * R)
      .Case("/", R > 0 ? Value(L / R) : std::nullopt)
      .Default(R > 0 ? Value(L % R) : std::nullopt);
}

MacroValue Evaluator::macro(StringRef Name) const {
  const auto Found = Macros.find(canonical(Name));
  return Found == Macros.end() ? MacroValue() : Found->second;
}

Value Evaluator::operand() {
  const StringRef Token = take();
  if (Token == "!" || Token == "not")
    return apply("==", operand(), 0);
  if (Token == "-" || Token == "+")
    return apply(Token, 0, operand());
  if (Token == "(") {
    const Value Inner = expression();
    return accept(")") ? Inner : std::nullopt;
  }
  if (Token == "defined") {
    const bool Parenthesised = accept("(");
    const bool Defined = macro(take()).Is != MacroValue::Undefined;
    return !Parenthesised || accept(")") ? Value(Defined) : std::nullopt;
  }
  if (Token == "true" || Token == "false")
    return Token == "true";
  if (!isMacroName(Token))
    return parseInteger(Token);

  const MacroValue Macro = macro(Token);
  if (!accept("("))
    return Macro.Is == MacroValue::Opaque ? std::nullopt : Value(Macro.Value);
  for (int Depth = 1; Depth > 0 && !Rest.empty(); take())
    Depth += (peek() == "(") - (peek() == ")");
  return Macro.Is == MacroValue::Function ? Value(Macro.Value) : std::nullopt;
}

Value Evaluator::expression(int MinPrecedence) {
  Value Left = operand();
  while (precedence(peek()) >= MinPrecedence) {
    const StringRef Operator = take();
    Left = apply(Operator, Left, expression(precedence(Operator) + 1));
  }
  return Left;
}

Search::Search(std::vector<Requirement> Requirements, MacroLookup Earlier)
    : Needs(std::move(Requirements)) {
  for (const Requirement &Need : Needs) {
    for (const StringRef Token : Need.Branch->Condition) {
      Value Number = parseInteger(Token);
      if (isMacroName(Token)) {
        const MacroValue Old = Earlier(Token, Need.Branch->Offset);
        Macros.try_emplace(canonical(Token), Old);
        if (Old.Is == MacroValue::Number)
          Number = Old.Value;
      }
      if (Number && *Number >= 0 && *Number < INT64_MAX)
        Numbers.insert(Numbers.end(), {*Number, *Number + 1, *Number - 1});
    }
  }
}

std::vector<MacroValue> Search::candidates(StringRef Name,
                                           bool IsCalled) const {
  if (IsCalled)
    return {{MacroValue::Function, 1}, {MacroValue::Function, 0}};
  // A version should move as little as it can, and a switch become 1.
  const MacroValue Old = Macros.at(Name.str());
  const double Near = Old.Is == MacroValue::Number ? Old.Value : 1;
  std::vector<int64_t> Choices = Numbers;
  Choices.insert(Choices.end(), {1, 0});
  llvm::sort(Choices, [&](int64_t Left, int64_t Right) {
    return std::make_pair(std::abs(Left - Near), Left) <
           std::make_pair(std::abs(Right - Near), Right);
  });
  Choices.erase(llvm::unique(Choices), Choices.end());
  std::vector<MacroValue> Result;
  for (const int64_t Choice : Choices)
    if (Choice >= 0)
      Result.push_back({MacroValue::Number, Choice});
  Result.emplace_back();
  return Result;
}

bool Search::repair(unsigned ChangesLeft) {
  const auto Failing = llvm::find_if(Needs, [&](const Requirement &Need) {
    --StepsLeft;
    const Value Result = Evaluator(Need.Branch->Condition, Macros).expression();
    return !Result || (*Result != 0) != Need.Holds;
  });
  if (Failing == Needs.end())
    return true;
  const ArrayRef<std::string> Tokens = Failing->Branch->Condition;
  for (size_t I = 0; I < Tokens.size() && ChangesLeft > 0; ++I) {
    const std::string Name = canonical(Tokens[I]);
    if (!isMacroName(Name) || Name == "__cplusplus" || Changed.count(Name))
      continue;
    const MacroValue Old = Macros[Name];
    const bool IsCalled = I + 1 < Tokens.size() && Tokens[I + 1] == "(";
    for (const MacroValue &Choice : candidates(Name, IsCalled)) {
      Macros[Name] = Changed[Name] = Choice;
      if (StepsLeft > 0 && repair(ChangesLeft - 1))
        return true;
    }
    Macros[Name] = Old;
    Changed.erase(Name);
  }
  return false;
}

std::optional<Pins> Search::run() {
  for (unsigned Changes = 1; Changes <= 6; ++Changes) {
    if (!repair(Changes))
      continue;
    if (const auto Version = Changed.find("CUDA_VERSION");
        Version != Changed.end())
      Changed["CUDART_VERSION"] = Version->second;
    return Changed;
  }
  return std::nullopt;
}

std::optional<Pins> pinsToReach(ArrayRef<Arm> Arms, int Target,
                                MacroLookup Earlier) {
  std::vector<Requirement> Needs;
  for (int Outer = Target; Outer >= 0; Outer = Arms[Outer].Parent) {
    for (int Index = Outer; Index >= 0; Index = Arms[Index].Previous) {
      if (Arms[Index].Condition.size() > LongestCondition)
        return std::nullopt;
      if (!Arms[Index].Condition.empty())
        Needs.push_back({&Arms[Index], Index == Outer});
    }
  }
  return Search(std::move(Needs), Earlier).run();
}

} // namespace cujit::cxx
