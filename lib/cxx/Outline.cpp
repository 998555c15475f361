#include "lib/cxx/Outline.h"
#include "lib/cxx/Callees.h"
#include "lib/cxx/Types.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cujit::cxx {

using fix::Node;

namespace {

class Outliner {
public:
  Outliner(fix::Outline &Tree, Places &Source, StringRef Path)
      : Tree(Tree), Source(Source), Path(Path) {}
  void declaration(const DeclaratorDecl &D, Node &Parent);

private:
  Node &add(Node::Kind Is, SourceRange Range, Node &Parent);
  void children(const Stmt &S, Node &Parent);
  void statement(const Stmt *S, Node &Parent);
  void expression(const Expr *E, Node &Parent);
  void call(const CallSite &Call, Node &Parent);

  fix::Outline &Tree;
  Places &Source;
  StringRef Path;
  unsigned Nesting = 0;
};

} // namespace

static StringRef typeName(QualType Type) {
  switch (shapeOf(Type)) {
  case Shape::String:
    return "string";
  case Shape::Vector:
    return "vector";
  case Shape::StdArray:
    return "array";
  case Shape::Array:
    return "T[]";
  case Shape::Scalar:
    if (Type->isFunctionType())
      return "function";
    if (Type->isPointerType())
      return "T*";
    return Type->isIntegralOrEnumerationType() ? "integer" : "";
  default:
    return "";
  }
}

Node &Outliner::add(Node::Kind Is, SourceRange Range, Node &Parent) {
  ir::Span Where = Source.span(Range);
  const bool IsElsewhere = Where.Path != Path;
  if (IsElsewhere)
    Where = {Path, Parent.Begin, Parent.End};
  Node &Added = Tree.add(Is, Where.Begin, Where.End, &Parent);
  Added.FromMacro = IsElsewhere || !Source.isWrittenOut(Range);
  Added.HasError = Source.hasError(Where);
  return Added;
}

void Outliner::declaration(const DeclaratorDecl &D, Node &Parent) {
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  Node &Added = add(Function ? Node::Function : Node::Variable,
                    D.getSourceRange(), Parent);
  Added.Name = D.getNameAsString();
  if (Function) {
    for (const ParmVarDecl *Parameter : Function->parameters())
      declaration(*Parameter, Added);
    return statement(Function->getBody(), Added);
  }
  Added.Identity = D.getCanonicalDecl();
  Added.Type = D.getType()->isReferenceType() ? "" : typeName(D.getType());
  Added.IsConst = D.getType().isConstQualified();
  if (const auto *Variable = dyn_cast<VarDecl>(&D);
      Variable && !isa<ParmVarDecl>(D)) {
    Added.IsStatic = Variable->hasGlobalStorage();
    expression(Variable->getInit(), Added);
  }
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

static Node::Kind kindOf(const Stmt &S) {
  if (isa<Expr>(S))
    return Node::Statement;
  if (isa<CompoundStmt>(S))
    return Node::Block;
  if (isa<DeclStmt>(S))
    return Node::Declaration;
  if (isa<IfStmt>(S))
    return Node::If;
  if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S))
    return Node::Loop;
  if (isa<CXXTryStmt>(S))
    return Node::Try;
  if (isa<ReturnStmt>(S))
    return Node::Return;
  if (isa<LabelStmt, SwitchCase>(S))
    return Node::Label;
  return isa<BreakStmt, ContinueStmt, GotoStmt>(S) ? Node::Jump : Node::Other;
}

void Outliner::statement(const Stmt *S, Node &Parent) {
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (!S)
    return;
  Node &Added = add(kindOf(*S), S->getSourceRange(), Parent);
  const StringRef After = Source.text(Path).substr(Added.End);
  if (Added.Is != Node::Block && Added.Is != Node::Declaration &&
      After.ltrim(" \t").starts_with(";") && !Parent.FromMacro)
    Added.End += After.find(';') + 1;
  if (Nesting > ir::MaxNesting) {
    Added.HasError = true;
  } else if (const auto *E = dyn_cast<Expr>(S)) {
    expression(E, Added);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *Each : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each))
        declaration(*Variable, Added);
  } else if (const auto *If = dyn_cast<IfStmt>(S); If && If->getCond()) {
    // What an `if` declares counts as part of its condition.
    Node &Head =
        If->getInit() || If->getConditionVariable()
            ? add(Node::Other, {If->getLParenLoc(), If->getRParenLoc()}, Added)
            : Added;
    statement(If->getInit(), Head);
    statement(If->getConditionVariableDeclStmt(), Head);
    expression(If->getCond(), Head);
    statement(If->getThen(), Added);
    statement(If->getElse(), Added);
  } else if (const auto *For = dyn_cast<CXXForRangeStmt>(S)) {
    expression(For->getRangeStmt() ? For->getRangeInit() : nullptr, Added);
    statement(For->getBody(), Added);
  } else {
    children(*S, Added);
  }
}

void Outliner::call(const CallSite &Call, Node &Parent) {
  const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(Call.Whole);
  if (!Overloaded || Call.Operator == OO_Call) {
    Node &Added = add(Node::Call, Call.Whole->getSourceRange(), Parent);
    Added.Name = Call.Callee.Name.str();
    Added.NoReturn = Call.Direct && Call.Direct->isNoReturn();
    expression(Overloaded ? Call.Callee.Object : Call.CalleeExpr, Added);
    if (Overloaded)
      Added.Name = "()";
    for (const Expr *Arg : Call.Args)
      expression(Arg, Added);
    return;
  }
  Node::Kind Is = Overloaded->getNumArgs() == 2 ? Node::Binary : Node::Unary;
  if (Overloaded->isAssignmentOp())
    Is = Node::Assign;
  else if (Call.Operator == OO_Subscript)
    Is = Node::Index;
  Node &Added = add(Is, Overloaded->getSourceRange(), Parent);
  Added.Name = getOperatorSpelling(Call.Operator);
  for (const Expr *Arg : Overloaded->arguments())
    expression(Arg, Added);
}

static Node::Kind kindOf(const Expr &E) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return Binary->isAssignmentOp() ? Node::Assign : Node::Binary;
  if (isa<UnaryOperator, UnaryExprOrTypeTraitExpr>(E))
    return Node::Unary;
  if (isa<ExplicitCastExpr>(E))
    return Node::Cast;
  if (isa<CXXConstructExpr>(E))
    return Node::Construct;
  if (isa<ArraySubscriptExpr>(E))
    return Node::Index;
  if (isa<IntegerLiteral>(E))
    return Node::Number;
  if (isa<StringLiteral>(E))
    return Node::Text;
  if (isa<InitListExpr>(E))
    return Node::List;
  if (isa<CXXThrowExpr>(E))
    return Node::Throw;
  if (isa<CXXNewExpr>(E))
    return Node::New;
  return isa<CXXDeleteExpr>(E) ? Node::Delete : Node::Other;
}

void Outliner::expression(const Expr *Written, Node &Parent) {
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  const Expr *E = Written;
  for (const Expr *Before = nullptr; E && E != Before;)
    E = (Before = E)->IgnoreImplicit()->IgnoreParens();
  if (!E || isa<CXXDefaultArgExpr, ImplicitValueInitExpr>(E) ||
      (isa<CXXThisExpr>(E) && cast<CXXThisExpr>(E)->isImplicit()))
    return;
  if (Nesting > ir::MaxNesting) {
    add(Node::Other, E->getSourceRange(), Parent).HasError = true;
    return;
  }
  if (const auto Call = callIn(*E, Source))
    return isa_and_nonnull<CXXConversionDecl>(Call->Direct)
               ? expression(Call->Callee.Object, Parent)
               : call(*Call, Parent);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E))
    return declaration(*Lambda->getCallOperator(), Parent);
  const Reference Named = referenceIn(*E, Source);
  Node &Added = add(kindOf(*E), E->getSourceRange(), Parent);
  Added.Type = typeName(E->getType());
  Added.Decays = Added.Type == "T[]" && Written->getType()->isPointerType();
  Added.IsConst = !E->getType().isNull() && E->getType().isConstQualified();
  if (Named.NameAt.isValid() && !isa<UnaryOperator>(E)) {
    Added.Is = Named.IsMember ? Node::Member : Node::Identifier;
    Added.Name = Named.Name.str();
    Added.Identity = Named.Decl && !isa<FunctionDecl>(Named.Decl)
                         ? Named.Decl->getCanonicalDecl()
                         : nullptr;
    return expression(Named.Object, Added);
  }
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    Added.Name = Binary->getOpcodeStr().str();
  else if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    Added.Name = UnaryOperator::getOpcodeStr(Unary->getOpcode()).str();
  else if (isa<UnaryExprOrTypeTraitExpr>(E))
    Added.Name = "sizeof";
  else if ((isa<CXXNewExpr>(E) && cast<CXXNewExpr>(E)->isArray()) ||
           (isa<CXXDeleteExpr>(E) && cast<CXXDeleteExpr>(E)->isArrayForm()))
    Added.Name = "[]";
  children(*E, Added);
}

void buildOutline(fix::Outline &Tree, Places &Source, StringRef Path,
                  ArrayRef<const DeclaratorDecl *> Declarations) {
  Node &File = Tree.add(Node::Other, 0, Source.text(Path).size(), nullptr);
  Outliner Builder(Tree, Source, Path);
  // The instances of a template share one text, of which one outline will do.
  llvm::DenseSet<unsigned> Seen;
  auto Add = [&](const DeclaratorDecl &D) {
    const ir::Span Name = Source.span(D.getLocation());
    if (Name.Path == Path && !D.isImplicit() && Seen.insert(Name.Begin).second)
      Builder.declaration(D, File);
  };
  for (const DeclaratorDecl *Each : Declarations) {
    Add(*Each);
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
      for (const FieldDecl *Field : Method->getParent()->fields())
        Add(*Field);
  }
}

} // namespace cujit::cxx
