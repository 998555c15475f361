// Arithmetic and comparisons.
#include "lib/python/launch/Arrays.h"
#include "lib/python/launch/Interpreter.h"
#include "lib/python/launch/Texts.h"
#include "llvm/Support/CheckedArithmetic.h"

namespace cujit::python::launch {

static std::optional<int64_t> fold(StringRef Operator, int64_t A, int64_t B) {
  if (Operator == "+")
    return llvm::checkedAdd(A, B);
  if (Operator == "-")
    return llvm::checkedSub(A, B);
  if (Operator == "*")
    return llvm::checkedMul(A, B);
  if (A < 0 || B < 0)
    return std::nullopt;
  if ((Operator == "//" || Operator == "%") && B != 0)
    return Operator == "%" ? A % B : A / B;
  if (B > 62)
    return std::nullopt;
  if (Operator == ">>")
    return A >> B;
  if (Operator == "<<")
    return llvm::checkedMul(A, int64_t(1) << B);
  if (Operator != "**")
    return std::nullopt;
  std::optional<int64_t> Power = 1;
  for (; Power && B > 0; --B)
    Power = llvm::checkedMul(*Power, A);
  return Power;
}

static Value arithmetic(StringRef Operator, const Value &Left,
                        const Value &Right, bool IsPython2) {
  const Value::Kind Widest = std::max(Left.Is, Right.Is);
  if (Widest > Value::Int)
    return Widest;
  if (Operator == "/")
    return IsPython2 ? Value::Unknown : Value::Float;
  if ((Operator == "**" && !Right.IsNotNegative) || Widest == Value::Bool)
    return {};
  Value Made =
      Value::integer(Left.Integer && Right.Integer
                         ? fold(Operator, *Left.Integer, *Right.Integer)
                         : std::nullopt);
  Made.IsNotNegative |=
      Left.IsNotNegative && Right.IsNotNegative && Operator != "-";
  if (Left.IsAddress != Right.IsAddress && Operator == "+") {
    Made.IsAddress = true;
    Made.IsOnDevice = Left.IsOnDevice || Right.IsOnDevice;
  }
  return Made;
}

Value Interpreter::binary(StringRef Operator, const Value &Left,
                          const Value &Right) {
  if (Left.isPythonNumber() && Right.isPythonNumber())
    return arithmetic(Operator, Left, Right, F->In->IsPython2);
  if (Operator == "/" && (Left.IsPath || Right.IsPath)) {
    Arguments Parts;
    Parts.Positional = {Left, Right};
    return *callPathFunction("pathlib.Path", Parts);
  }
  if (Operator == "%" && Left.Is == Value::Text)
    return percentFormat(*Left.String, Right);
  if (Operator == "+" && (Left.Is == Value::Text || Right.Is == Value::Text)) {
    kernel::Text Made;
    appendShown(Made, Left);
    appendShown(Made, Right);
    Steps += Made.Characters.size() / 1024;
    return Value::text(std::move(Made));
  }
  if (Left.isSequence() && Right.Is != Value::Array &&
      (Operator == "+" ? Right.isSequence() || Left.Is == Value::Tuple
                       : Operator == "*" && Right.Is == Value::Int &&
                             Right.Integer && *Right.Integer <= 64)) {
    Value Made = sequence(Left.Is, {});
    for (int64_t Times = Operator == "*" ? *Right.Integer : 1; Times > 0;
         --Times)
      extend(*Made.Ref, Left, /*IsCertain=*/true);
    if (Operator == "+")
      extend(*Made.Ref, Right, /*IsCertain=*/true);
    return Made;
  }
  if (Operator == "*" && Left.names("ctypes.c_void_p")) {
    Value Made(Value::CtypesArrayType);
    Made.Integer = Right.constant();
    return Made;
  }
  if (Left.isSequence() || Right.isSequence()) {
    hold(Left);
    hold(Right);
  }
  return promote(Operator, Left, Right, F->In->IsPython2);
}

Value Interpreter::unary(Ast Node) {
  const Value Operand = evaluate(Node.field("argument"));
  if (Node.is("not_operator")) {
    const std::optional<bool> Truth = Operand.truth();
    return Value::boolean(Truth ? std::optional(!*Truth) : std::nullopt);
  }
  const bool Negates = Node.field("operator").text() == "-";
  if (Operand.Is == Value::Int || Operand.Is == Value::Bool)
    return Value::integer(Negates && Operand.Integer
                              ? fold("-", 0, *Operand.Integer)
                              : std::nullopt);
  if (Operand.Is == Value::Array)
    return Value::array(Operand.From, Operand.Of);
  if (!Operand.isPythonNumber() && Operand.Is != Value::Scalar)
    return {};
  Value Made(Operand.Is, Operand.Of);
  if (Operand.Real)
    Made.Real = Negates ? -*Operand.Real : *Operand.Real;
  return Made;
}

static std::optional<bool> isEqual(const Value &Left, const Value &Right) {
  if (Left.MayBeNone || Right.MayBeNone || !Left.isKnown() || !Right.isKnown())
    return std::nullopt;
  if (Left.Is == Value::None || Right.Is == Value::None)
    return Left.Is == Value::External || Right.Is == Value::External
               ? std::nullopt
               : std::optional(Left.Is == Right.Is);
  if (keyOf(Left) && keyOf(Right))
    return keyOf(Left) == keyOf(Right);
  if ((Left.Is == Value::Dtype || Right.Is == Value::Dtype ||
       (Left.Is == Value::External && Left.Name == Right.Name)) &&
      dtypeOf(Left).isKnown() && dtypeOf(Right).isKnown())
    return dtypeOf(Left) == dtypeOf(Right);
  return std::nullopt;
}

Value Interpreter::compare(Ast Node) {
  std::vector<Value> Operands;
  for (const Ast Part : Node.children())
    Operands.push_back(evaluate(Part));
  if (Operands.size() != 2)
    return {};
  const Value &Left = Operands[0];
  const Value &Right = Operands[1];
  const StringRef Operator = Node.field("operators").type();
  std::optional<bool> Truth;
  if (Operator.ends_with("in")) {
    if (Right.items())
      Truth = false;
    for (const Value &Item : itemsOf(Right).value_or(std::vector<Value>()))
      if (Truth != true && isEqual(Left, Item) != false)
        Truth = isEqual(Left, Item);
  } else if (Operator.starts_with("is") || Operator == "==" ||
             Operator == "!=") {
    Truth = isEqual(Left, Right);
  } else if (Left.constant() && Right.constant() && Operator != "<>") {
    Truth = *Left.constant() == *Right.constant()
                ? Operator.ends_with("=")
                : (*Left.constant() < *Right.constant()) ==
                      Operator.starts_with("<");
  }
  if (Truth && (Operator.contains("not") || Operator == "!="))
    Truth = !*Truth;
  // Arrays and NumPy's scalars do not compare to Python's bool.
  return Truth || (Left.isPythonNumber() && Right.isPythonNumber())
             ? Value::boolean(Truth)
             : Value();
}

} // namespace cujit::python::launch
