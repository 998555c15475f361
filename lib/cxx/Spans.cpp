// std::span, which stands for a pointer to all the rest of a buffer, and the
// classes that derive from it.
#include "lib/cxx/Lowering.h"

using namespace clang;

namespace cujit::cxx {

using ir::Builtin;
using ir::Reg;

static QualType withoutPointer(QualType Type) {
  return Type->isPointerType() ? Type->getPointeeType() : Type;
}

Reg Lowering::constructSpan(QualType Type, Exprs Args) {
  if (Args.size() != 2)
    return Args.empty() ? B.integer(0) : value(Args[0]);
  return onSequence(Builtin::Slice, Type, values(Args),
                    ir::Shared | ir::System | ir::Pure);
}

Reg Lowering::spanBase(Reg Object) { return B.field(Object, "span"); }

Lowering::Operand Lowering::castToBase(const CastExpr &E) {
  if (shapeOf(withoutPointer(E.getType())) != Shape::Span)
    return lower(E.getSubExpr());
  return {spanBase(value(E.getSubExpr())), !E.getType()->isPointerType()};
}

std::optional<Lowering::Operand> Lowering::spanMethod(const CallSite &Call) {
  const Expr *Object = Call.Callee.Object;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Direct);
  const QualType Type = Method ? withoutPointer(Object->getType()) : QualType();
  if (shapeOf(Type) != Shape::Span)
    return std::nullopt;
  const bool ThroughPointer = Object->getType()->isPointerType();
  if (Method->getOverloadedOperator() == OO_Equal && Call.Args.size() == 1) {
    const Reg New = value(Call.Args[0]);
    const Reg Cell = ThroughPointer ? value(Object) : address(Object);
    B.store(Cell, New);
    return at(Cell);
  }
  if (!ThroughPointer)
    return sequenceMethod(Call, Type);
  const Reg Start = B.load(value(Object));
  if (Call.Callee.Name == "data" || Call.Callee.Name == "size")
    return onSequence(Call.Callee.Name == "data" ? Builtin::Data
                                                 : Builtin::Size,
                      Type, Start);
  SmallVector<Reg, 4> Touched = values(Call.Args);
  Touched.push_back(B.builtin(Builtin::Data, Start));
  return B.builtin(Builtin::Unknown, Touched, ir::Storage::Unknown, ir::System);
}

} // namespace cujit::cxx
