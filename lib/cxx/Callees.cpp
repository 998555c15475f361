#include "lib/cxx/Callees.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cujit::cxx {

static StringRef identifier(DeclarationName Name) {
  return Name.isIdentifier() && Name.getAsIdentifierInfo()
             ? Name.getAsIdentifierInfo()->getName()
             : "";
}

Reference referenceIn(const Expr &Written, const Places &Source) {
  const Expr *E = Written.IgnoreParenImpCasts();
  if (const auto *Deref = dyn_cast<UnaryOperator>(E);
      Deref && Deref->getOpcode() == UO_Deref &&
      Deref->getType()->isFunctionType())
    E = Deref->getSubExpr()->IgnoreParenImpCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return {identifier(Name->getDecl()->getDeclName()), Name->getLocation(),
            Name->getDecl()};
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return {identifier(Member->getMemberDecl()->getDeclName()),
            Member->getMemberLoc(),
            Member->getMemberDecl(),
            Member->getBase(),
            Member->isArrow(),
            true};
  if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(E))
    return {identifier(Member->getMember()),
            Member->getMemberLoc(),
            nullptr,
            Member->isImplicitAccess() ? nullptr : Member->getBase(),
            Member->isArrow(),
            true};
  if (const auto *Overloads = dyn_cast<OverloadExpr>(E)) {
    Reference Named{identifier(Overloads->getName()), Overloads->getNameLoc()};
    if (Overloads->getNumDecls() == 1)
      Named.Decl =
          dyn_cast<FunctionDecl>(Overloads->decls_begin()->getUnderlyingDecl());
    if (const auto *Member = dyn_cast<UnresolvedMemberExpr>(E)) {
      Named.Object = Member->isImplicitAccess() ? nullptr : Member->getBase();
      Named.ThroughPointer = Member->isArrow();
      Named.IsMember = true;
    }
    return Named;
  }
  if (const auto *Name = dyn_cast<DependentScopeDeclRefExpr>(E))
    return {identifier(Name->getDeclName()), Name->getLocation()};
  // An undeclared name, or a member that its class lacks, leaves only its text.
  if (const auto *Broken = dyn_cast<RecoveryExpr>(E);
      Broken && Broken->subExpressions().size() <= 1) {
    const StringRef Last = Source.spelling(Broken->getEndLoc());
    const Expr *Object = Broken->subExpressions().empty()
                             ? nullptr
                             : Broken->subExpressions()[0];
    // A whole condition that was lost may end in a name too.
    const bool IsName =
        Object ? Object->getEndLoc() != Broken->getEndLoc()
               : llvm::all_of(Source.spelling(Broken->getSourceRange()),
                              [](char C) {
                                return llvm::isAlnum(C) || C == '_' || C == ':';
                              });
    if (!Last.empty() && (llvm::isAlpha(Last[0]) || Last[0] == '_') && IsName)
      return {Last,
              Broken->getEndLoc(),
              nullptr,
              Object,
              Object && !Object->getType().isNull() &&
                  Object->getType()->isPointerType(),
              Object != nullptr};
  }
  return {};
}

static bool isCallee(const Expr &Written) {
  const Expr *E = Written.IgnoreParenImpCasts();
  if (E->getType().isNull())
    return false;
  return isa<OverloadExpr>(E) || E->getType()->isFunctionType() ||
         E->getType()->isFunctionPointerType() ||
         E->getType()->isSpecificPlaceholderType(BuiltinType::BoundMember) ||
         (isa<MemberExpr>(E) &&
          isa<FunctionDecl>(cast<MemberExpr>(E)->getMemberDecl()));
}

/// The overload that takes this many arguments, if there is just one or if none
/// of them returns.
static const FunctionDecl *likeliestOverload(const OverloadExpr &Overloads,
                                             size_t Arguments) {
  SmallVector<const FunctionDecl *> Fitting;
  for (const NamedDecl *Each : Overloads.decls()) {
    const auto *Function = dyn_cast<FunctionDecl>(Each->getUnderlyingDecl());
    if (!Function)
      return nullptr;
    if (Function->getMinRequiredArguments() <= Arguments &&
        Arguments <= Function->getNumParams())
      Fitting.push_back(Function);
  }
  const bool NoneReturns = llvm::all_of(
      Fitting, [](const FunctionDecl *Each) { return Each->isNoReturn(); });
  return Fitting.size() == 1 || (!Fitting.empty() && NoneReturns) ? Fitting[0]
                                                                  : nullptr;
}

std::optional<CallSite> callIn(const Expr &E, const Places &Source) {
  CallSite Site;
  Site.Whole = &E;
  if (const auto *Call = dyn_cast<CallExpr>(&E)) {
    Site.CalleeExpr = Call->getCallee();
    Site.Args.assign(Call->arg_begin(), Call->arg_end());
    llvm::erase(Site.Args, nullptr);
  } else if (const auto *Broken = dyn_cast<RecoveryExpr>(&E);
             Broken && !Broken->subExpressions().empty() &&
             isCallee(*Broken->subExpressions()[0]) &&
             Source.spelling(Broken->getEndLoc()) == ")") {
    Site.CalleeExpr = Broken->subExpressions()[0];
    llvm::append_range(Site.Args, Broken->subExpressions().drop_front());
  } else {
    return std::nullopt;
  }
  Site.Callee = referenceIn(*Site.CalleeExpr, Source);
  if (const auto *Overloads =
          dyn_cast<OverloadExpr>(Site.CalleeExpr->IgnoreParenImpCasts());
      Overloads && !Site.Callee.Decl)
    Site.Callee.Decl = likeliestOverload(*Overloads, Site.Args.size());
  Site.Direct = dyn_cast_or_null<FunctionDecl>(Site.Callee.Decl);
  if (const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(&E);
      Overloaded && !Site.Args.empty()) {
    Site.Operator = Overloaded->getOperator();
    if (isa_and_nonnull<CXXMethodDecl>(Site.Direct)) {
      Site.Callee.Object = Site.Args.front();
      Site.Callee.IsMember = true;
      Site.Args.erase(Site.Args.begin());
    }
  }
  return Site;
}

/// A function with an API's name but other parameters is the user's wrapper.
static bool hasParametersOf(const FunctionDecl &Declared,
                            const api::Function &Api) {
  if (Declared.isInvalidDecl() || !Declared.hasPrototype() ||
      Declared.isImplicit())
    return true;
  if (Declared.getNumParams() != Api.Parameters.size() ||
      !Declared.getReturnType()->isIntegralOrEnumerationType() ||
      Declared.getReturnType()->isBooleanType())
    return false;
  return llvm::all_of(llvm::zip(Declared.parameters(), Api.Parameters),
                      [](const auto &Pair) {
                        return !std::get<1>(Pair).Type.ends_with("*") ||
                               std::get<0>(Pair)->getType()->isPointerType();
                      });
}

/// Pointers are often named like `p_nvrtcGetPTX` or `nvrtcGetPTXPtr`.
static const api::Function *apiInPointerName(StringRef Name) {
  for (const api::Function &Api : api::functions()) {
    const size_t At = Name.find(Api.Name);
    if (At == StringRef::npos)
      continue;
    const StringRef Suffix = Name.substr(At + Api.Name.size());
    if (Suffix.empty() || Suffix[0] == '_' ||
        llvm::is_contained({"Ptr", "Fn", "Func", "Proc"}, Suffix))
      return &Api;
  }
  return nullptr;
}

const api::Function *apiNamedBy(const Reference &Named) {
  const api::Function *Api = api::findFunction(Named.Name);
  if (const auto *Function = dyn_cast_or_null<FunctionDecl>(Named.Decl))
    return Api && hasParametersOf(*Function, *Api) ? Api : nullptr;
  const bool IsPointer =
      Named.Decl && Named.Decl->getType()->isFunctionPointerType();
  return !Api && IsPointer ? apiInPointerName(Named.Name) : Api;
}

std::optional<ApiUse> apiCalledBy(const CallSite &Call,
                                  const api::Recognizer &Names) {
  if (Call.Callee.Name.empty())
    return std::nullopt;
  const api::Wrapper *Declared = nullptr;
  if (Names.hasWrappers())
    Declared = Names.findWrapper(
        Call.Callee.Decl ? Call.Callee.Decl->getQualifiedNameAsString()
                         : Call.Callee.Name.str());
  ApiUse Use{Declared ? Declared->Target : apiNamedBy(Call.Callee), Call.Args,
             Declared != nullptr};
  if (Declared && !Declared->Positions.empty()) {
    Use.Args.clear();
    for (const unsigned Position : Declared->Positions)
      if (Position < Call.Args.size())
        Use.Args.push_back(Call.Args[Position]);
  }
  // Clang drops an argument such as `undeclared::source` without a trace. The
  // handle that is created is still plain, and the rest becomes unknown.
  if (Use.Api && !Declared && isa<RecoveryExpr>(Call.Whole) &&
      Use.Api->position(api::Role::HandleOut) == 0U && !Use.Args.empty() &&
      Use.Args.size() < Use.Api->Parameters.size() &&
      isa<UnaryOperator>(Use.Args[0])) {
    Use.Args.truncate(1);
    Use.Args.resize(Use.Api->Parameters.size());
  }
  if (!Use.Api || Use.Args.size() != Use.Api->Parameters.size())
    return std::nullopt;
  return Use;
}

const api::Function *apiLookedUpBy(const CallSite &Call) {
  const QualType Result = Call.Whole->getType();
  if (!Result->isFunctionPointerType() && !Result->isVoidPointerType() &&
      !api::isLookupFunction(Call.Callee.Name))
    return nullptr;
  for (const Expr *Arg : Call.Args)
    if (const auto *Text = dyn_cast<StringLiteral>(Arg->IgnoreParenImpCasts());
        Text && Text->isOrdinary())
      if (const api::Function *Api = api::findFunction(Text->getString()))
        return Api;
  return nullptr;
}

} // namespace cujit::cxx
