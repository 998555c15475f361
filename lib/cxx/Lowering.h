// Lowers one C or C++ function to IR. The files named in the class each
// implement a part.
#ifndef CUJIT_CXX_LOWERING_H
#define CUJIT_CXX_LOWERING_H

#include "lib/cxx/Callees.h"
#include "lib/cxx/Pointers.h"
#include "lib/cxx/Types.h"
#include "lib/ir/Builder.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"

namespace cujit::cxx {

/// What the functions of a translation unit share while they are lowered.
class UnitLowering {
public:
  UnitLowering(const clang::ASTContext &Context, const api::Recognizer &Names,
               ir::Unit &Result, Places &Source, const ApiPointers &Pointers)
      : Context(Context), Names(Names), Result(Result), Source(Source),
        Pointers(Pointers) {}

  /// The key of \p Callee, which is lowered in turn if it is near enough.
  std::string request(const clang::FunctionDecl &Callee);
  /// The key of what destroys a \p Class, or nothing if that does nothing.
  std::string requestDestructor(const clang::CXXRecordDecl &Class);
  void start(const clang::FunctionDecl &Definition);
  void lowerRequested();
  ir::Function &declare(const clang::FunctionDecl &Declared,
                        llvm::StringRef Key);
  std::string keyOf(const clang::FunctionDecl &Declared);

  const clang::ASTContext &Context;
  const api::Recognizer &Names;
  ir::Unit &Result;
  Places &Source;
  const ApiPointers &Pointers;
  /// The definitions that were lowered, for rewrites to look at.
  std::vector<const clang::FunctionDecl *> Lowered;

private:
  struct Request {
    const clang::FunctionDecl *Definition;
    unsigned Depth;
  };
  std::deque<Request> Queue;
  llvm::DenseSet<const clang::FunctionDecl *> Requested;
  llvm::DenseMap<const clang::FunctionDecl *, std::string> Keys;
  llvm::DenseMap<const clang::CXXRecordDecl *, unsigned> Classes;
  unsigned Depth = 0;
};

class Lowering {
public:
  Lowering(UnitLowering &Unit, ir::Function &Fn)
      : Unit(Unit), Source(Unit.Source), Fn(Fn), B(Fn) {}

  /// \p Captures are a lambda's captured variables; null stands for `this`.
  void lowerFunction(const clang::FunctionDecl &Definition,
                     llvm::ArrayRef<const clang::ValueDecl *> Captures = {});

private:
  using Reg = ir::Reg;
  using Exprs = llvm::ArrayRef<const clang::Expr *>;

  /// A value, or the address of the cell that holds it.
  struct Operand {
    Operand(Reg Value, bool IsAddress = false)
        : Value(Value), IsAddress(IsAddress) {}
    Reg Value;
    bool IsAddress;
  };
  static Operand at(Reg Address) { return {Address, true}; }

  // Statements.cpp
  void statement(const clang::Stmt *S);
  void dispatch(const clang::Stmt &S);
  void scoped(const clang::Stmt *S);
  void compound(const clang::CompoundStmt &Block);
  void fullExpression(llvm::function_ref<void()> Lower);
  void ifStatement(const clang::IfStmt &If);
  void loop(const clang::Expr *Condition, const clang::Stmt *Body,
            const clang::Expr *Step, bool TestFirst = true);
  void releaseAtScopeEnd(clang::QualType Lock);
  void rangeFor(const clang::CXXForRangeStmt &For);
  void switchStatement(const clang::SwitchStmt &Switch);
  void tryStatement(const clang::CXXTryStmt &Try);
  void returnStatement(const clang::ReturnStmt &Return);
  void gotoStatement(const clang::GotoStmt &Goto);
  ir::BlockId blockFor(const void *Label);
  /// Makes unknown the variables that text with an error names but that are
  /// missing from \p Survivor.
  void doubtDroppedText(const ir::Span &Text, const clang::Stmt *Survivor);
  void doubtGap(const ir::Span &Before, const ir::Span &Gap);
  void doubt(const ir::Span &Text, const clang::Stmt *Survivor);
  /// Follows the words of a statement that was lost, as far as control goes.
  void lostStatement(llvm::ArrayRef<llvm::StringRef> Words, Reg Result);
  void lostReturn();
  void doubtMacroBody(clang::SourceLocation After,
                      clang::SourceLocation Before);

  // Expressions.cpp
  Operand lower(const clang::Expr *E);
  Operand dispatch(const clang::Expr &E);
  Reg value(const clang::Expr *E);
  /// For an object, the reference to it.
  Reg address(const clang::Expr *E);
  /// A pointer to the first element, for an array or a pointer of unknown
  /// origin.
  Reg pointer(const clang::Expr *E);
  /// What to pass for a parameter, or keep in a variable, of type \p Target.
  Reg bindTo(clang::QualType Target, const clang::Expr *E);
  llvm::SmallVector<Reg, 4> values(Exprs All);
  void condition(const clang::Expr *E, ir::BlockId Then, ir::BlockId Else);
  Operand reference(const clang::Expr &E, const Reference &Named);
  Operand member(const clang::Expr &E, const Reference &Named);
  Operand variable(const clang::ValueDecl &Declared);
  Operand dereference(Reg Pointer, clang::QualType Pointee);
  Operand unary(const clang::UnaryOperator &E);
  Operand binary(const clang::BinaryOperator &E);
  Operand conditional(const clang::AbstractConditionalOperator &E);
  Operand cast(const clang::CastExpr &E);
  Reg operate(clang::BinaryOperatorKind Oper, Reg Left, Reg Right);
  Reg spill(Reg Value);
  std::string globalName(const clang::ValueDecl &Declared) const;
  Reg self() {
    return ThisVariable ? B.load(B.variable(*ThisVariable)) : B.unknown();
  }

  // Objects.cpp
  unsigned declare(const clang::ValueDecl &Declared);
  void define(const clang::VarDecl &Declared);
  void bindParts(const clang::VarDecl &Declared);
  ir::Reg copyAs(clang::QualType Type, ir::Reg Original);
  ir::Reg constructTuple(clang::QualType Type, Exprs Args);
  void disownAtScopeEnd(unsigned Variable);
  ir::Reg narrowed(clang::QualType To, const clang::Expr *E);
  Reg storedIn(const clang::FieldDecl *Field, const clang::Expr *E, Reg Value);
  void destroyAtScopeEnd(unsigned Variable, clang::QualType Type);
  void destroy(Reg Object, clang::QualType Type);
  Reg initialValue(clang::QualType Type, const clang::Expr *Init);
  Reg staticObject(const clang::VarDecl &Declared);
  Reg array(clang::QualType Type, const clang::Expr *Init);
  Reg initialiserList(const clang::InitListExpr &List);
  Reg construct(clang::QualType Type, Exprs Args,
                const clang::CXXConstructExpr *Call, Reg Into = ir::NoReg);
  Reg constructRecord(clang::QualType Type, Exprs Args,
                      const clang::CXXConstructExpr *Call, Reg Into);
  Reg constructSequence(clang::QualType Type, Exprs Args, bool Moves);
  Reg newExpression(const clang::CXXNewExpr &New);
  Reg lambda(const clang::LambdaExpr &Lambda);
  Reg temporary(const clang::Expr &Made);
  Reg owned(clang::QualType Element, const clang::Expr *E);
  void initialiseMembers(const clang::CXXConstructorDecl &Constructor);
  void initialiseMember(const clang::CXXCtorInitializer &Each);
  void destroyMembers(const clang::CXXRecordDecl &Class);

  // Spans.cpp
  Reg constructSpan(clang::QualType Type, Exprs Args);
  /// The cell that holds the span from which \p Object derives.
  Reg spanBase(Reg Object);
  Operand castToBase(const clang::CastExpr &E);
  std::optional<Operand> spanMethod(const CallSite &Call);

  // Calls.cpp
  Operand call(const CallSite &Call);
  Reg callApi(const CallSite &Call, const ApiUse &Use);
  /// The first argument that Clang dropped from a call with an error.
  std::optional<size_t> firstLostArgument(const CallSite &Call);
  Reg lostQuery(const CallSite &Call, const api::Function &Api);
  Reg callFunction(const clang::FunctionDecl *Callee, llvm::StringRef Name,
                   Reg Self, Exprs Args);
  Reg callIndirectly(Reg Callee, const clang::FunctionProtoType *Type,
                     Exprs Args);
  Reg functionValue(const Reference &Named, const api::Function *Api);
  Reg objectOf(const Reference &Member);

  // Assertions.cpp
  std::optional<Reg> callAssertion(const CallSite &Call, Exprs Message = {});
  /// These two are false if the code is still to be lowered as it stands.
  bool streamedAssertion(const clang::Expr &Whole);
  bool testAssertion(const clang::DoStmt &Do);
  static bool isTestSection(const clang::IfStmt &If);

  // Library.cpp and Containers.cpp
  std::optional<Operand> libraryFunction(const CallSite &Call);
  std::optional<Operand> makeOwner(const CallSite &Call);
  std::optional<Operand> utilityFunction(llvm::StringRef Name,
                                         const CallSite &Call);
  std::optional<Operand> libraryOperator(const CallSite &Call);
  std::optional<Operand> libraryMethod(const CallSite &Call);
  std::optional<Operand> wrapperMethod(const CallSite &Call,
                                       clang::QualType Type);
  std::optional<Operand> sequenceMethod(const CallSite &Call,
                                        clang::QualType Type);
  std::optional<Operand> changeSequence(const CallSite &Call,
                                        clang::QualType Type);
  std::optional<Operand> streamMethod(const CallSite &Call,
                                      clang::QualType Type);
  /// The row of lib/models for \p Class, as in "vector::", and this method.
  std::optional<Reg> modelledMethod(llvm::StringRef Class, const CallSite &Call,
                                    ir::Storage Kind, int64_t ElementSize = 1);
  Reg streamOut(const clang::Expr *Stream, const clang::Expr *Shown);
  Reg textPart(const clang::Expr *E);
  /// A builtin on a container of the given type.
  Reg onSequence(ir::Builtin Which, clang::QualType Type,
                 llvm::ArrayRef<Reg> Args, uint16_t Flags = 0);

  UnitLowering &Unit;
  Places &Source;
  ir::Function &Fn;
  ir::Builder B;
  clang::QualType ReturnType;
  const clang::CXXRecordDecl *EnclosingClass = nullptr;
  std::optional<unsigned> ThisVariable;
  llvm::DenseMap<const clang::ValueDecl *, unsigned> Variables;
  /// The latest variable of each name, for text that did not parse.
  llvm::StringMap<const clang::ValueDecl *> Visible;
  llvm::DenseMap<const void *, ir::BlockId> Labels;
  std::vector<std::pair<ir::Span, ir::Builder::ScopeMark>> OpenBlocks;
  /// The variables that hold the strings which die with this full expression.
  std::vector<std::pair<unsigned, ir::Builtin>> Temporaries;
  llvm::DenseSet<const clang::VarDecl *> Initialising;
  ir::Span StatementText;
  /// The statement comes from the same use of a macro as the one around it.
  bool SharesText = false;
  unsigned Nesting = 0;
  /// How deep in other functions a lambda lies.
  unsigned OuterNesting = 0;
};

} // namespace cujit::cxx

#endif
