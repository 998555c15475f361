// Calls of API functions, of the user's functions and of unknown ones.
#include "lib/api/Names.h"
#include "lib/cxx/Lowering.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cujit::cxx {

using ir::Builtin;
using ir::Reg;

Reg Lowering::functionValue(const Reference &Named, const api::Function *Api) {
  ir::Op Value;
  Value.Code = ir::Opcode::Function;
  Value.Api = Api;
  Value.NameAt = Source.callName(Named.NameAt, {});
  if (const auto *Declared = dyn_cast_or_null<FunctionDecl>(Named.Decl);
      Declared && !Api)
    Value.Name = Unit.request(*Declared);
  return B.emit(std::move(Value));
}

Reg Lowering::callApi(const CallSite &Call, const ApiUse &Use) {
  ir::Op O;
  O.Code = ir::Opcode::Call;
  O.Api = Use.Api;
  O.NameAt = Source.callName(Call.Callee.NameAt, Call.Whole->getEndLoc());
  for (const auto &[Arg, Parameter] :
       llvm::zip(Use.Args, Use.Api->Parameters)) {
    // A wrapper may take by reference what the API takes by pointer.
    const bool ByReference = Use.ThroughWrapper && Arg->isLValue() &&
                             !isObject(Arg->getType()) &&
                             (api::isResult(Parameter.Use) ||
                              Parameter.Use == api::Role::HandleAddress);
    O.Args.push_back(ByReference ? address(Arg) : value(Arg));
  }
  if (Use.Api->Does == api::Action::Retrieve)
    Unit.Result.Mentions.push_back({Use.Api, O.NameAt});
  const Reg Status = B.emit(std::move(O));
  const QualType Result = Call.Whole->getType();
  // A wrapper, or a macro as another build defines it, may test the status.
  if (Use.ThroughWrapper || Unit.Context.getSourceManager().isMacroArgExpansion(
                                Call.Whole->getEndLoc()))
    B.builtin(Builtin::Inspect, Status);
  if (!Use.ThroughWrapper ||
      (Result->isIntegralOrEnumerationType() && !Result->isBooleanType()))
    return Status;
  // A wrapper that gives no status has dealt with failure itself.
  const Reg Succeeded = B.binary(ir::Operator::Equal, Status, B.integer(0));
  if (!Result->isBooleanType())
    B.ifElse(Succeeded, [] {}, [&] { B.stop(); });
  return Succeeded;
}

static bool isReadOnly(QualType Parameter) {
  if (Parameter->isReferenceType() || Parameter->isPointerType())
    return Parameter->getPointeeType().isConstQualified();
  return shapeOf(Parameter) == Shape::String ||
         shapeOf(Parameter) == Shape::View ||
         shapeOf(Parameter) == Shape::Vector;
}

Reg Lowering::callFunction(const FunctionDecl *Callee, StringRef Name, Reg Self,
                           Exprs Args) {
  ir::Op O;
  O.Code = ir::Opcode::Call;
  const bool IsResolved = Callee && !Callee->isInvalidDecl() &&
                          (Callee->hasPrototype() || !Callee->isImplicit());
  const bool IsSystem = IsResolved && (Source.isSystem(Callee->getLocation()) ||
                                       Callee->getBuiltinID());
  O.Name = Callee && IsResolved ? Unit.request(*Callee) : Name.str();
  O.Flags = (IsResolved ? 0 : ir::Unparsed) | (IsSystem ? ir::System : 0) |
            (Callee && Callee->isNoReturn() ? ir::NoReturn : 0);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  // A virtual method that does nothing is there to be overridden.
  if (IsResolved && Method && Method->isVirtual() &&
      !isa<CXXDestructorDecl>(Method) && Method->hasTrivialBody())
    O.Name = Name.str();
  if (Self) {
    O.Args.push_back(Self);
    O.ReadOnlyArgs = Method && Method->isConst() ? 1 : 0;
    // A getter gives the same answer each time.
    if ((Args.empty() ||
         (IsSystem && Method && isOneOf(Name, {"count", "contains"}))) &&
        (Method ? Method->isConst() && !Callee->getReturnType()->isVoidType()
                : Name == "get" || Name == "handle"))
      O.Flags |= ir::Pure;
  }
  const bool TakesCount =
      IsResolved &&
      llvm::any_of(Callee->parameters(), [](const ParmVarDecl *P) {
        return P->getType()->isIntegerType();
      });
  SmallVector<const Expr *> MayBeOut;
  for (const auto &[Index, Arg] : llvm::enumerate(Args)) {
    const QualType Parameter = IsResolved && Index < Callee->getNumParams()
                                   ? Callee->getParamDecl(Index)->getType()
                                   : QualType();
    // A block given to an undefined macro is an alternative that may not run.
    if (!IsResolved && isa<StmtExpr>(Arg))
      continue;
    Reg Passed = bindTo(Parameter, Arg);
    const bool Reads = Parameter.isNull() ? IsResolved : isReadOnly(Parameter);
    if (IsSystem && Reads && !TakesCount && isCharPointer(Parameter))
      Passed = B.spanned(B.builtin(Builtin::CString, Passed, ir::Storage::Heap),
                         B.spanOf(Passed));
    if (Reads && O.Args.size() < 64)
      O.ReadOnlyArgs |= uint64_t{1} << O.Args.size();
    O.Args.push_back(Passed);
    if (!IsResolved && isa<DeclRefExpr, MemberExpr>(Arg) && Arg->isLValue() &&
        !isObject(Arg->getType()) && !Arg->getType().isConstQualified())
      MayBeOut.push_back(Arg);
  }
  const bool NeverReturns = O.has(ir::NoReturn);
  const Reg Result = B.emit(std::move(O));
  for (const Expr *Arg : MayBeOut)
    B.builtin(Builtin::Doubt, address(Arg));
  if (NeverReturns)
    B.stop();
  return Result;
}

Reg Lowering::callIndirectly(Reg Callee, const FunctionProtoType *Type,
                             Exprs Args) {
  ir::Op O;
  O.Code = ir::Opcode::Call;
  O.Flags = ir::Indirect;
  O.Args.push_back(Callee);
  for (const auto &[Index, Arg] : llvm::enumerate(Args)) {
    QualType Parameter = Type && Index < Type->getNumParams()
                             ? Type->getParamType(Index)
                             : QualType();
    O.Args.push_back(bindTo(Parameter, Arg));
  }
  return B.emit(std::move(O));
}

static const FunctionProtoType *prototypeOf(QualType Callee) {
  Callee = Callee.getNonReferenceType();
  return (Callee->isPointerType() ? Callee->getPointeeType() : Callee)
      ->getAs<FunctionProtoType>();
}

std::optional<size_t> Lowering::firstLostArgument(const CallSite &Call) {
  if (!isa<RecoveryExpr>(Call.Whole) ||
      !Source.isWrittenOut(Call.Whole->getSourceRange()))
    return std::nullopt;
  const ir::Span Whole = Source.span(Call.Whole->getSourceRange());
  unsigned Done = Source.span(Call.CalleeExpr->getSourceRange()).End;
  for (size_t Index = 0; Index <= Call.Args.size(); ++Index) {
    const ir::Span Next = Index < Call.Args.size()
                              ? Source.span(Call.Args[Index]->getSourceRange())
                              : ir::Span{Whole.Path, Whole.End, Whole.End};
    if (!Whole.contains(Next) || Next.Begin < Done)
      continue;
    if (const ir::Span Gap{Whole.Path, Done, Next.Begin};
        !identifiersIn(Source.text(Gap)).empty())
      return Index;
    Done = Next.End;
  }
  return std::nullopt;
}

/// The size goes to a variable that was lost, and so does any test of it.
Reg Lowering::lostQuery(const CallSite &Call, const api::Function &Api) {
  ir::Op O;
  O.Code = ir::Opcode::Call;
  O.Api = &Api;
  O.NameAt = Source.callName(Call.Callee.NameAt, Call.Whole->getEndLoc());
  const Reg Handle = value(Call.Args[0]);
  const Reg Cell = spill(B.unknown());
  O.Args = {Handle, Cell};
  const Reg Status = B.emit(std::move(O));
  B.builtin(Builtin::Unknown, B.load(Cell), ir::Storage::Unknown, ir::Unparsed);
  return Status;
}

Lowering::Operand Lowering::call(const CallSite &Call) {
  if (const auto Use = apiCalledBy(Call, Unit.Names))
    return callApi(Call, *Use);
  if (const api::Function *Api =
          Call.Callee.Decl ? Unit.Pointers.lookup(Call.Callee.Decl)
                           : Unit.Pointers.lookupElement(*Call.CalleeExpr);
      Api && Api->Parameters.size() == Call.Args.size())
    return callApi(Call, {Api, Call.Args, false});
  const std::optional<size_t> Lost = firstLostArgument(Call);
  if (const api::Function *Api = Lost == 1U ? apiNamedBy(Call.Callee) : nullptr;
      Api && Api->Does == api::Action::QuerySize &&
      Api->Parameters.size() == 2 && Call.Args.size() == 1)
    return lostQuery(Call, *Api);
  if (const api::Function *Api = apiLookedUpBy(Call))
    return functionValue({}, Api);
  const Reference &Callee = Call.Callee;
  const bool IsUndeclared =
      !Callee.Decl || (Call.Direct && Call.Direct->isImplicit() &&
                       !Call.Direct->hasPrototype());
  std::optional<Operand> Known;
  if (Call.Operator != OO_None)
    Known = libraryOperator(Call);
  if (!Known && Callee.Object && !Lost)
    Known = spanMethod(Call);
  if (!Known && Callee.Object && !Lost)
    Known = libraryMethod(Call);
  if (!Known && !Callee.IsMember && (IsUndeclared || Call.Direct))
    Known = libraryFunction(Call);
  if (!Known && IsUndeclared && !Callee.IsMember)
    Known = callAssertion(Call);
  if (Known)
    return *Known;

  Reg Result = ir::NoReg;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Direct);
  if (Call.Operator == OO_Call && Callee.Object &&
      shapeOf(Callee.Object->getType()) == Shape::Callable) {
    Result = callIndirectly(value(Callee.Object),
                            prototypeOf(Call.Direct->getType()), Call.Args);
  } else if (Method &&
             (Method->isCopyAssignmentOperator() ||
              Method->isMoveAssignmentOperator()) &&
             Method->isTrivial() && Callee.Object && Call.Args.size() == 1) {
    const Reg From = value(Call.Args[0]);
    Result = B.builtin(Builtin::CopyObject, {value(Callee.Object), From});
  } else if (Call.Direct || (!Callee.Decl && !Callee.Name.empty() &&
                             !Visible.contains(Callee.Name))) {
    const bool HasObject = Callee.IsMember && (!Method || Method->isInstance());
    // An undefined LOG(FATAL) is told from LOG(INFO) by its text.
    const bool IsFatal =
        IsUndeclared &&
        Source.spelling(Call.Whole->getSourceRange()).ends_with("(FATAL)");
    // Arguments after a lost one would go to the wrong parameters.
    const bool IsShifted = Lost && *Lost < Call.Args.size() && Call.Direct &&
                           !Call.Direct->isNoReturn() &&
                           !Source.isSystem(Call.Direct->getLocation());
    Result = callFunction(IsShifted ? nullptr : Call.Direct,
                          IsFatal ? "FATAL" : Callee.Name,
                          HasObject ? objectOf(Callee) : ir::NoReg, Call.Args);
  } else {
    Result = callIndirectly(value(Call.CalleeExpr),
                            prototypeOf(Call.CalleeExpr->getType()), Call.Args);
    B.lastOp().NameAt = Source.callName(Callee.NameAt, Call.Whole->getEndLoc());
  }
  const Expr &E = *Call.Whole;
  return {Result, isa<CallExpr>(E) && E.isGLValue() && !isObject(E.getType())};
}

} // namespace cujit::cxx
