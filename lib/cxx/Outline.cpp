#include "lib/cxx/Outline.h"
#include "lib/api/Names.h"
#include "lib/cxx/Callees.h"
#include "lib/cxx/Types.h"
#include "lib/cxx/Unparsed.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cujit::cxx {

using fix::Node;
using Part = Node::Part;

namespace {
class Outliner {
public:
  Outliner(CxxSource &Shared, fix::Outline &Tree)
      : Shared(Shared), Source(*Shared.Where), Tree(Tree),
        File(Tree.add(Node::Other, {0, static_cast<unsigned>(Tree.Text.size())},
                      nullptr)) {}

  void run(ArrayRef<const FunctionDecl *> Functions);

private:
  Node &add(Node::Kind Is, SourceRange Range, Node &Parent);
  void describe(Node &Named, const ValueDecl &D, SourceLocation NameAt);
  void topLevel(const DeclaratorDecl &D);
  Node &declaration(const DeclaratorDecl &D, Node &Parent);
  void children(const Stmt &S, Node &Parent);
  void part(Part Plays, const Stmt *S, Node &Parent);
  void compound(const Stmt &S, Node &Added);
  void statement(const Stmt *S, Node &Parent);
  void expression(const Expr *E, Node &Parent);
  void name(const Expr &E, const Reference &Named, Node &Added);
  void call(const CallSite &Call, Node &Parent);
  void overloaded(const CXXOperatorCallExpr &Call, Node &Parent);

  CxxSource &Shared;
  Places &Source;
  fix::Outline &Tree;
  Node &File;
  llvm::DenseSet<unsigned> Named;
  llvm::SetVector<const DeclaratorDecl *> Waiting;
  unsigned Nesting = 0;
  bool InTemplate = false;
};
} // namespace

static fix::Type typeOf(QualType Type) {
  switch (isEditable(Type) ? shapeOf(Type) : Shape::Opaque) {
  case Shape::String:
    return fix::Type::String;
  case Shape::Vector:
    return fix::Type::Vector;
  case Shape::StdArray:
    return fix::Type::StdArray;
  case Shape::Array:
    return fix::Type::Array;
  case Shape::View:
    return fix::Type::View;
  case Shape::Owner:
    return isObject(elementType(Type)) ? fix::Type::Unknown : fix::Type::Owner;
  case Shape::Iterator:
    return fix::Type::Pointer;
  case Shape::Scalar:
    Type = Type.getNonReferenceType();
    if (Type->isFunctionType())
      return fix::Type::Function;
    if (Type->isPointerType())
      return isObject(Type->getPointeeType()) &&
                     shapeOf(Type->getPointeeType()) < Shape::Record
                 ? fix::Type::Unknown
                 : fix::Type::Pointer;
    return Type->isIntegralOrEnumerationType() ? fix::Type::Integer
                                               : fix::Type::Unknown;
  default:
    return fix::Type::Unknown;
  }
}

/// How lib/models calls the standard class, if it knows it.
static StringRef familyOf(QualType Type) {
  if (!Type.isNull() && Type->isPointerType())
    Type = Type->getPointeeType();
  const Shape Kind = isEditable(Type) ? shapeOf(Type) : Shape::Opaque;
  if (Kind == Shape::String)
    return "string";
  if (Kind == Shape::Vector || Kind == Shape::StdArray)
    return "vector";
  if (Kind == Shape::Owner)
    return "owner";
  const RecordDecl *Class = Kind == Shape::Record || Type.isNull()
                                ? nullptr
                                : Type->getAsRecordDecl();
  const StringRef Name = Class ? Class->getName() : "";
  if (Name.ends_with("_error"))
    return "exception";
  if (isOneOf(Name, {"basic_istream", "basic_ifstream"}))
    return "istream";
  return Name.ends_with("stream") ? "ostream" : "";
}

Node &Outliner::add(Node::Kind Is, SourceRange Range, Node &Parent) {
  ir::Span Where = Source.span(Range);
  const bool IsElsewhere = Where.Path != Tree.Path;
  if (IsElsewhere)
    Where = {Tree.Path, Parent.Begin, Parent.End};
  Node &Added = Tree.add(Is, {Where.Begin, Where.End}, &Parent);
  Added.FromMacro = IsElsewhere || !Source.isWrittenOut(Range);
  Added.HasError = Source.hasError(Where);
  return Added;
}

void Outliner::describe(Node &Variable, const ValueDecl &D,
                        SourceLocation NameAt) {
  Variable.Identity = D.getCanonicalDecl();
  const auto *Declared = dyn_cast<VarDecl>(&D);
  if (!D.getType().isNull() && !D.isInvalidDecl()) {
    Variable.IsLocal = Declared && Declared->hasLocalStorage() &&
                       !D.getType()->isReferenceType() &&
                       !Declared->hasAttr<CleanupAttr>();
    Variable.TypeName = Shared.TypeNames.save(
        D.getType().getAsString(Shared.Context.getPrintingPolicy()));
  }
  if (const ir::Span Where = Source.span(NameAt); Where.Path == Tree.Path)
    Named.insert(Where.Begin);
  if (Declared && Declared->isFileVarDecl())
    Waiting.insert(Declared);
}

/// The length of an array or std::array, as it is written.
static const Expr *boundOf(const DeclaratorDecl &D) {
  if (!D.getTypeSourceInfo())
    return nullptr;
  const TypeLoc Type = D.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
  if (const auto Array = Type.getAs<ArrayTypeLoc>())
    return Array.getSizeExpr();
  const auto Special = Type.getAsAdjusted<TemplateSpecializationTypeLoc>();
  if (shapeOf(D.getType()) == Shape::StdArray && Special &&
      Special.getNumArgs() == 2 &&
      Special.getArgLoc(1).getArgument().getKind() ==
          TemplateArgument::Expression)
    return Special.getArgLoc(1).getSourceExpression();
  return nullptr;
}

Node &Outliner::declaration(const DeclaratorDecl &D, Node &Parent) {
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  Node &Added = add(Function ? Node::Function : Node::Variable,
                    D.getSourceRange(), Parent);
  Added.Name = D.getNameAsString();
  if (Function) {
    const QualType Result = Function->getReturnType();
    if (!D.isInvalidDecl() && !Result->isVoidType() &&
        !Result->isFunctionPointerType())
      Added.TypeName = Shared.TypeNames.save(
          Result.getAsString(Shared.Context.getPrintingPolicy()));
    for (const ParmVarDecl *Parameter : Function->parameters())
      declaration(*Parameter, Added);
    statement(Function->getBody(), Added);
    return Added;
  }
  describe(Added, D, D.getLocation());
  Added.Holds = typeOf(D.getType());
  Added.IsConst = D.getType().isConstQualified();
  if (const auto *Variable = dyn_cast<VarDecl>(&D);
      Variable && !isa<ParmVarDecl>(D)) {
    expression(Variable->getInit(), Added);
    part(Part::Condition, boundOf(D), Added);
  }
  return Added;
}

void Outliner::children(const Stmt &S, Node &Parent) {
  for (const Stmt *Child : S.children()) {
    if (const auto *E = dyn_cast_or_null<Expr>(Child);
        E && isa<Expr, ReturnStmt>(S))
      expression(E, Parent);
    else
      statement(Child, Parent);
  }
}

void Outliner::part(Part Plays, const Stmt *S, Node &Parent) {
  const size_t Before = Parent.Children.size();
  if (Plays == Part::Condition || Plays == Part::Step)
    expression(cast_or_null<Expr>(S), Parent);
  else
    statement(S, Parent);
  if (Parent.Children.size() > Before)
    const_cast<Node *>(Parent.Children.back())->Plays = Plays;
}

static Node::Kind kindOf(const Stmt &S) {
  if (isa<Expr, NullStmt>(S))
    return Node::Statement;
  if (isa<CompoundStmt>(S))
    return Node::Block;
  if (isa<DeclStmt>(S))
    return Node::Declaration;
  if (isa<IfStmt>(S))
    return Node::If;
  if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S))
    return Node::Loop;
  if (isa<SwitchStmt>(S))
    return Node::Switch;
  if (isa<CXXTryStmt>(S))
    return Node::Try;
  if (isa<ReturnStmt>(S))
    return Node::Return;
  if (isa<LabelStmt, SwitchCase>(S))
    return Node::Label;
  return isa<BreakStmt, ContinueStmt, GotoStmt>(S) ? Node::Jump : Node::Hidden;
}

void Outliner::compound(const Stmt &S, Node &Added) {
  // What a head declares counts as part of its condition.
  auto Head = [&](const auto &Branch) {
    Node &Holder =
        Branch.getInit() || Branch.getConditionVariable() || !Branch.getCond()
            ? add(Node::Other, {Branch.getLParenLoc(), Branch.getRParenLoc()},
                  Added)
            : Added;
    statement(Branch.getInit(), Holder);
    statement(Branch.getConditionVariableDeclStmt(), Holder);
    expression(Branch.getCond(), Holder);
  };
  if (const auto *If = dyn_cast<IfStmt>(&S)) {
    Head(*If);
    statement(If->getThen(), Added);
    statement(If->getElse(), Added);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(&S)) {
    Head(*Switch);
    statement(Switch->getBody(), Added);
  } else if (const auto *For = dyn_cast<ForStmt>(&S)) {
    part(Part::Init, For->getInit(), Added);
    part(Part::Condition, For->getCond(), Added);
    part(Part::Step, For->getInc(), Added);
    part(Part::Body, For->getBody(), Added);
  } else if (const auto *While = dyn_cast<WhileStmt>(&S)) {
    part(Part::Condition, While->getCond(), Added);
    part(Part::Body, While->getBody(), Added);
  } else if (const auto *Do = dyn_cast<DoStmt>(&S)) {
    Added.Name = "do";
    part(Part::Body, Do->getBody(), Added);
    part(Part::Condition, Do->getCond(), Added);
  } else if (const auto *Each = dyn_cast<CXXForRangeStmt>(&S)) {
    expression(
        Each->getRangeStmt() ? Each->getRangeInit() : nullptr,
        add(Node::Other, {Each->getColonLoc(), Each->getRParenLoc()}, Added));
    const_cast<Node *>(Added.child(0))->Plays = Part::Init;
    part(Part::Body, Each->getBody(), Added);
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(&S)) {
    statement(Try->getTryBlock(), Added);
    for (unsigned I = 0; I < Try->getNumHandlers(); ++I)
      part(Part::Handler, Try->getHandler(I)->getHandlerBlock(), Added);
  } else if (const auto *Case = dyn_cast<SwitchCase>(&S)) {
    statement(Case->getSubStmt(), Added);
  } else {
    children(S, Added);
  }
}

void Outliner::statement(const Stmt *S, Node &Parent) {
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (const auto *Attributed = dyn_cast_or_null<AttributedStmt>(S))
    S = Attributed->getSubStmt();
  if (!S)
    return;
  Node &Added = add(Nesting > ir::MaxNesting ? Node::Hidden : kindOf(*S),
                    S->getSourceRange(), Parent);
  const StringRef After = Tree.Text.substr(Added.End);
  if (!isa<DeclStmt, NullStmt>(S) &&
      (Added.Is != Node::Block || Added.FromMacro) &&
      !Added.text().ends_with(";") && After.ltrim().starts_with(";") &&
      !Parent.FromMacro)
    Added.End += After.find(';') + 1;
  if (const auto *Label = dyn_cast<LabelStmt>(S))
    Added.Name = Label->getName();
  else if (const auto *Goto = dyn_cast<GotoStmt>(S))
    Added.Name = Goto->getLabel()->getNameAsString();
  else if (Added.Is == Node::Jump)
    Added.Name = isa<BreakStmt>(S) ? "break" : "continue";
  if (Added.Is == Node::Hidden)
    return;
  if (const auto *E = dyn_cast<Expr>(S))
    return expression(E, Added);
  const auto *Declarations = dyn_cast<DeclStmt>(S);
  if (!Declarations)
    return compound(*S, Added);
  for (const Decl *Each : Declarations->decls())
    if (const auto *Variable = dyn_cast<VarDecl>(Each))
      declaration(*Variable, Added);
}

void Outliner::overloaded(const CXXOperatorCallExpr &Call, Node &Parent) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const bool IsSystem = Callee && Source.isSystem(Callee->getLocation());
  if (IsSystem && Call.getOperator() == OO_Arrow)
    return expression(Call.getArg(0), Parent);
  Node::Kind Is = Call.getNumArgs() == 2 ? Node::Binary : Node::Unary;
  if (Call.isAssignmentOp())
    Is = Node::Assign;
  else if (Call.getOperator() == OO_Subscript && Is == Node::Binary)
    Is = Node::Index;
  Node &Added = add(Is, Call.getSourceRange(), Parent);
  Added.Name = getOperatorSpelling(Call.getOperator());
  Added.Holds = typeOf(Call.getType());
  StringRef Family;
  for (const Expr *Arg : Call.arguments()) {
    if (Family.empty() && !Arg->getType()->isPointerType())
      Family = familyOf(Arg->IgnoreParenImpCasts()->getType());
    expression(Arg, Added);
  }
  if (IsSystem &&
      (Family == "string" || (Family == "ostream" && Added.Name == "<<")))
    Added.Library = Is == Node::Index ? "" : (Family + "::" + Added.Name).str();
  else if (!IsSystem || Family.empty() || Family.ends_with("stream"))
    Added.Library = "overloaded";
}

void Outliner::call(const CallSite &Call, Node &Parent) {
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call.Whole);
  if (Operator && Call.Operator != OO_Call)
    return overloaded(*Operator, Parent);
  Node &Added = add(Node::Call, Call.Whole->getSourceRange(), Parent);
  Added.Name = Operator ? "()" : Call.Callee.Name.str();
  Added.Holds = typeOf(Call.Whole->getType());
  Added.NoReturn = Call.Direct && Call.Direct->isNoReturn();
  expression(Operator ? Call.Callee.Object : Call.CalleeExpr, Added);
  if (Added.Children.empty())
    add(Node::Other, Call.Whole->getSourceRange(), Added);
  for (const Expr *Arg : Call.Args)
    expression(Arg, Added);
  const SourceLocation Declared =
      Call.Direct ? Call.Direct->getCanonicalDecl()->getLocation()
                  : SourceLocation();
  if (const api::Function *Api = apiNamedBy(Call.Callee);
      Api && Api->Parameters.size() + 1 == Added.Children.size()) {
    Added.Api = Api;
    Added.IsLibrarys =
        Call.Direct && !Call.Direct->isImplicit() &&
        llvm::sys::path::filename(Source.span(Declared).Path) ==
            llvm::sys::path::filename(api::info(Api->Lib).Header);
    return;
  }
  // An undeclared name may be a macro, which sees an array's type.
  if (Call.Direct && Call.Direct->isImplicit() && !Call.Direct->getBuiltinID())
    for (const Node *Arg : Added.Children)
      const_cast<Node *>(Arg)->Decays = false;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Direct);
  if (!Call.Direct || (Method && Method->isVirtual()))
    return;
  if (!Source.isSystem(Declared) && !Call.Direct->getBuiltinID()) {
    // Another instance of a template may call another class's method.
    if (!InTemplate || !Method)
      Shared.Callees[&Added] = Call.Direct;
    return;
  }
  StringRef Name = Call.Callee.Name;
  Name.consume_front("__builtin_");
  if (!Method)
    Added.Library = Name.str();
  else if (Call.Callee.Object)
    Added.Library =
        (familyOf(Call.Callee.Object->IgnoreParenImpCasts()->getType()) +
         "::" + Name)
            .str();
}

static Node::Kind kindOf(const Expr &E) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return Binary->isAssignmentOp() ? Node::Assign : Node::Binary;
  if (isa<UnaryOperator, UnaryExprOrTypeTraitExpr>(E))
    return Node::Unary;
  if (isa<ConditionalOperator>(E))
    return Node::Choice;
  if (isa<ExplicitCastExpr>(E))
    return Node::Cast;
  if (isa<CXXConstructExpr>(E))
    return Node::Construct;
  if (isa<ArraySubscriptExpr>(E))
    return Node::Index;
  if (isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr,
          FloatingLiteral>(E))
    return Node::Number;
  if (isa<StringLiteral, PredefinedExpr>(E))
    return Node::Text;
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr>(E))
    return Node::Null;
  if (isa<InitListExpr>(E))
    return Node::List;
  if (isa<CXXThrowExpr>(E))
    return Node::Throw;
  if (isa<CXXNewExpr>(E))
    return Node::New;
  return isa<CXXDeleteExpr>(E) ? Node::Delete : Node::Other;
}

static std::string nameOf(const Expr &E) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return Binary->getOpcodeStr().str();
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
    return UnaryOperator::getOpcodeStr(Unary->getOpcode()).str();
  if (const auto *Text = dyn_cast<StringLiteral>(&E))
    return Text->getBytes().str();
  if (isa<UnaryExprOrTypeTraitExpr>(E))
    return "sizeof";
  const bool OfArray =
      (isa<CXXNewExpr>(E) && cast<CXXNewExpr>(E).isArray()) ||
      (isa<CXXDeleteExpr>(E) && cast<CXXDeleteExpr>(E).isArrayForm());
  return OfArray ? "[]" : "";
}

void Outliner::name(const Expr &E, const Reference &Ref, Node &Added) {
  Added.Is = Ref.IsMember ? Node::Member : Node::Identifier;
  Added.Name = Ref.Name.str();
  if (Ref.Decl && !isa<FunctionDecl, EnumConstantDecl>(Ref.Decl))
    describe(Added, *Ref.Decl, Ref.NameAt);
  if (Ref.Decl ? Source.isSystem(Ref.Decl->getLocation()) && !Ref.IsMember
               : isa<OverloadExpr>(E) && Ref.Name == "endl")
    Added.Library = Added.Name;
  if (const api::Constant *Known = api::findConstant(Ref.Name);
      Known && !Ref.Decl)
    Added.Constant = Known->Value;
  // A method is as const as its object.
  if (Ref.Object && isa_and_nonnull<FunctionDecl>(Ref.Decl)) {
    const QualType Type = Ref.Object->IgnoreParenImpCasts()->getType();
    Added.IsConst = (Type->isPointerType() ? Type->getPointeeType() : Type)
                        .isConstQualified();
  }
  expression(Ref.Object, Added);
}

void Outliner::expression(const Expr *Written, Node &Parent) {
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  const Expr *E = Written;
  for (const Expr *Before = nullptr; E && E != Before;) {
    E = (Before = E)->IgnoreImplicit()->IgnoreParens();
    if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E))
      E = List->getSubExpr();
    else if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
      E = Rewritten->getSemanticForm();
  }
  if (!E || isa<CXXDefaultArgExpr, ImplicitValueInitExpr>(E) ||
      (isa<CXXThisExpr>(E) && cast<CXXThisExpr>(E)->isImplicit()))
    return;
  if (Nesting > ir::MaxNesting || E->getType().isNull()) {
    add(Node::Other, E->getSourceRange(), Parent).Library = "overloaded";
    return;
  }
  if (const auto Call = callIn(*E, Source))
    return isa_and_nonnull<CXXConversionDecl>(Call->Direct) &&
                   Source.isSystem(Call->Direct->getLocation()) &&
                   E->getType()->isBooleanType()
               ? expression(Call->Callee.Object, Parent)
               : call(*Call, Parent);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    declaration(*Lambda->getCallOperator(), Parent);
    return;
  }
  Node &Added = add(kindOf(*E), E->getSourceRange(), Parent);
  Added.Holds = typeOf(E->getType());
  Added.Decays =
      Added.Holds == fix::Type::Array && Written->getType()->isPointerType();
  Added.IsConst = E->getType().isConstQualified();
  Added.IsBound =
      Written->isGLValue() && !Written->getType().isConstQualified();
  if (Expr::EvalResult Result; Added.Holds == fix::Type::Integer &&
                               !E->isValueDependent() && !E->containsErrors() &&
                               E->EvaluateAsInt(Result, Shared.Context))
    Added.Constant = Result.Val.getInt().tryExtValue();
  if (const Reference Ref = referenceIn(*E, Source);
      Ref.NameAt.isValid() && !isa<UnaryOperator>(E))
    return name(*E, Ref, Added);
  Added.Name = nameOf(*E);
  if (Added.Is == Node::Cast)
    Added.TypeName = Shared.TypeNames.save(E->getType().getAsString());
  else if (Added.Is == Node::Construct && familyOf(E->getType()) == "exception")
    Added.Library = "exception::exception";
  else if (isa<StringLiteral>(E) &&
           cast<StringLiteral>(E)->getNumConcatenated() > 1)
    Added.Library = "adjacent";
  else if ((Added.Is == Node::Other && !isa<CXXThisExpr, StmtExpr>(E)) ||
           (E->isTypeDependent() && isOneOf(Added.Name, {"<<", ">>"})))
    Added.Library = "overloaded";
  if (isa<CharacterLiteral>(E))
    Added.Name.assign(1,
                      static_cast<char>(cast<CharacterLiteral>(E)->getValue()));
  if (!isa<PredefinedExpr>(E))
    children(*E, Added);
}

void Outliner::topLevel(const DeclaratorDecl &D) {
  if (const auto *Function = dyn_cast<FunctionDecl>(&D)) {
    InTemplate = Function->isTemplateInstantiation();
    declaration(D, File);
    return;
  }
  Node &Whole = add(Node::Declaration, D.getSourceRange(), File);
  Node &Variable = declaration(D, Whole);
  const StringRef After = Tree.Text.substr(Whole.End);
  // One of several declarators has no text of its own.
  Variable.FromMacro |=
      !After.ltrim().starts_with(";") ||
      Tree.Text.slice(Whole.Begin, Source.span(D.getLocation()).Begin)
          .contains(',');
  Whole.End += After.find(';') + 1;
}

void Outliner::run(ArrayRef<const FunctionDecl *> Functions) {
  for (const FunctionDecl *Each : Functions) {
    Waiting.insert(Each);
    // A field cannot be added to a class that copies its fields one by one.
    const auto *Method = dyn_cast<CXXMethodDecl>(Each);
    if (Method &&
        llvm::none_of(
            Method->getParent()->methods(), [](const CXXMethodDecl *M) {
              const auto *Constructor = dyn_cast<CXXConstructorDecl>(M);
              return M->isUserProvided() &&
                     (M->getOverloadedOperator() == OO_Equal ||
                      (Constructor && Constructor->isCopyOrMoveConstructor()));
            }))
      Waiting.insert(Method->getParent()->field_begin(),
                     Method->getParent()->field_end());
  }
  // The instances of a template share one text, of which one outline will do.
  llvm::DenseSet<unsigned> Seen;
  for (size_t Done = 0; Done < Waiting.size();) {
    const DeclaratorDecl &D = *Waiting[Done++];
    const ir::Span Name = Source.span(D.getLocation());
    if (Name.Path == Tree.Path && !D.isImplicit() &&
        Seen.insert(Name.Begin).second)
      topLevel(D);
  }
  addUnparsedText(Tree, Named);
  Tree.finish();
}

void outlineInto(fix::Outline &Tree, CxxSource &Shared,
                 ArrayRef<const FunctionDecl *> Functions) {
  Outliner(Shared, Tree).run(Functions);
}

} // namespace cujit::cxx
