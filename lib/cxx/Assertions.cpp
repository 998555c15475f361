// The assertions of test frameworks and logging libraries, which decide where
// control goes in code that is missing or too deep to follow.
#include "lib/api/Hints.h"
#include "lib/cxx/Lowering.h"
#include "lib/models/Groups.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cujit::cxx {

using ir::BlockId;
using ir::Builtin;
using ir::Reg;

static bool isBoolean(const Expr &Written) {
  const Expr *E = Written.IgnoreParenImpCasts();
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return Binary->isComparisonOp() || Binary->isLogicalOp();
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return Unary->getOpcode() == UO_LNot;
  return E->getType()->isBooleanType();
}

/// An undefined macro such as TORCH_CHECK or ASSERT_LE goes on only if it
/// holds.
std::optional<Reg> Lowering::callAssertion(const CallSite &Call,
                                           Exprs Message) {
  const StringRef Name = Call.Callee.Name;
  if (Call.Args.empty() || !api::hints(api::Hint::Requirement, Name) ||
      api::hints(api::Hint::Negation, Name))
    return std::nullopt;
  const auto Relation =
      llvm::StringSwitch<std::optional<BinaryOperatorKind>>(Name.take_back(3))
          .Case("_EQ", BO_EQ)
          .Case("_NE", BO_NE)
          .Case("_LT", BO_LT)
          .Case("_LE", BO_LE)
          .Case("_GT", BO_GT)
          .Case("_GE", BO_GE)
          .Default(std::nullopt);
  if (Relation ? Call.Args.size() < 2 : !isBoolean(*Call.Args[0]))
    return std::nullopt;
  B.ifElse(
      [&](BlockId Yes, BlockId No) {
        if (!Relation)
          return condition(Call.Args[0], Yes, No);
        const Reg Left = value(Call.Args[0]);
        B.branch(operate(*Relation, Left, value(Call.Args[1])), Yes, No);
      },
      [] {},
      [&] {
        B.unknown(values(ArrayRef(Call.Args).drop_front(Relation ? 2 : 1)));
        B.unknown(values(Message));
        B.stop();
      });
  return B.unknown();
}

/// Splits `Stream << Shown` in two.
static std::optional<std::pair<const Expr *, const Expr *>>
insertionIn(const Expr &Written) {
  const Expr *E = Written.IgnoreImplicit();
  if (const auto *Plain = dyn_cast<BinaryOperator>(E);
      Plain && Plain->getOpcode() == BO_Shl)
    return {{Plain->getLHS(), Plain->getRHS()}};
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
      Call && Call->getOperator() == OO_LessLess && Call->getNumArgs() == 2)
    return {{Call->getArg(0), Call->getArg(1)}};
  return std::nullopt;
}

/// In `CHECK(x) << message`, the message is made only on failure.
bool Lowering::streamedAssertion(const Expr &Whole) {
  SmallVector<const Expr *> Message;
  const Expr *Head = &Whole;
  while (const auto Parts = insertionIn(*Head)) {
    Head = Parts->first;
    Message.insert(Message.begin(), Parts->second);
  }
  const std::optional<CallSite> Call =
      Message.empty() ? std::nullopt : callIn(*Head->IgnoreImplicit(), Source);
  return Call && !Call->Callee.Decl && !Call->Callee.IsMember &&
         callAssertion(*Call, Message);
}

/// Catch2 repeats the asserted expression in `while (..., false && (x))`.
static const Expr *repeatedAssertion(const DoStmt &Do) {
  const auto *Comma = dyn_cast<BinaryOperator>(Do.getCond()->IgnoreImplicit());
  const auto *Never =
      Comma && Comma->isCommaOp()
          ? dyn_cast<BinaryOperator>(Comma->getRHS()->IgnoreParenImpCasts())
          : nullptr;
  return Never && Never->getOpcode() == BO_LAnd ? Never->getRHS() : nullptr;
}

bool Lowering::testAssertion(const DoStmt &Do) {
  for (const StringRef Macro : Source.macrosStartingAt(Do.getBeginLoc())) {
    StringRef Name = Macro;
    if (!Name.consume_front("CATCH_") && !Name.consume_front("DOCTEST_"))
      Name.consume_front("BOOST_");
    const bool Requires = Name.starts_with("REQUIRE");
    const Expr *Asserted = repeatedAssertion(Do);
    if (Asserted && (Name == "REQUIRE" || Name == "REQUIRE_FALSE")) {
      B.ifElse(
          [&](BlockId Yes, BlockId No) {
            Name == "REQUIRE" ? condition(Asserted, No, Yes)
                              : condition(Asserted, Yes, No);
          },
          [&] { B.stop(); });
      return true;
    }
    if (Asserted && Name.starts_with("CHECK")) {
      B.unknown(value(Asserted));
      return true;
    }
    if (Requires || Name == "FAIL")
      B.named(Builtin::Unknown, "assert");
  }
  return false;
}

/// Whether the runner of a test, and not the test, decides to enter the block.
bool Lowering::isTestSection(const IfStmt &If) {
  const VarDecl *Guard = If.getConditionVariable();
  const RecordDecl *Class =
      Guard ? Guard->getType().getNonReferenceType()->getAsRecordDecl()
            : nullptr;
  return Class && If.getBeginLoc().isMacroID() &&
         models::isIn(models::Group::TestSection, Class->getName());
}

} // namespace cujit::cxx
