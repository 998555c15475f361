#include "lib/api/Names.h"
#include "lib/cxx/Lowering.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cujit::cxx {

using ir::BlockId;
using ir::Builtin;

void Lowering::lowerFunction(const FunctionDecl &Definition,
                             ArrayRef<const ValueDecl *> Captures) {
  ReturnType = Definition.getReturnType();
  const auto *Type = Definition.getType()->getAs<FunctionProtoType>();
  Fn.NeverThrows = Type && !isa<CXXDestructorDecl>(Definition) &&
                   (Type->getExceptionSpecType() == EST_BasicNoexcept ||
                    Type->getExceptionSpecType() == EST_NoexceptTrue);
  if (!Fn.Class.empty()) {
    ThisVariable = B.addVariable("this");
    EnclosingClass = clang::cast<CXXMethodDecl>(Definition).getParent();
  }
  for (const ParmVarDecl *Parameter : Definition.parameters())
    declare(*Parameter);
  Fn.Parameters = Fn.Variables.size();
  for (const ValueDecl *Captured : Captures) {
    if (Captured)
      declare(*Captured);
    else
      ThisVariable = B.addVariable("this");
  }
  Fn.Captures = Captures.size();

  // An object that is passed by value ends with the call.
  for (const ParmVarDecl *Parameter : Definition.parameters()) {
    const QualType Type = Parameter->getType();
    if (Parameter->isInvalidDecl() || Type->isReferenceType())
      continue;
    if (shapeOf(Type) == Shape::Record)
      destroyAtScopeEnd(Variables[Parameter], Type);
    // Or with the caller's statement, so a pointer into it is only in doubt.
    else if (shapeOf(Type) == Shape::String ||
             (shapeOf(Type) == Shape::Vector &&
              sizeOf(elementType(Type), Unit.Context) == 1))
      disownAtScopeEnd(Variables[Parameter]);
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    initialiseMembers(*Constructor);
  if (isa<CXXDestructorDecl>(Definition))
    B.pushCleanup([this] { destroyMembers(*EnclosingClass); });
  statement(Definition.getBody());
  B.finish();
}

void Lowering::statement(const Stmt *S) {
  if (!S)
    return;
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  const llvm::SaveAndRestore Place(B.Here, Source.span(S->getSourceRange()));
  const llvm::SaveAndRestore Repeated(SharesText, B.Here == StatementText);
  const llvm::SaveAndRestore Text(StatementText, B.Here);
  if (Nesting > ir::MaxNesting)
    return B.stop();
  dispatch(*S);
}

void Lowering::scoped(const Stmt *S) {
  const auto Mark = B.mark();
  statement(S);
  B.popTo(Mark);
}

void Lowering::fullExpression(llvm::function_ref<void()> Lower) {
  const size_t First = Temporaries.size();
  Lower();
  for (const auto &[Variable, Ending] : llvm::drop_begin(Temporaries, First))
    B.builtin(Ending, B.load(B.variable(Variable)));
  Temporaries.resize(First);
}

static void collectNames(const Stmt *S, const Places &Source,
                         llvm::StringSet<> &Names) {
  SmallVector<const Stmt *> Queue{S};
  while (!Queue.empty()) {
    const Stmt *Next = Queue.pop_back_val();
    if (!Next)
      continue;
    if (const auto *E = dyn_cast<Expr>(Next))
      Names.insert(referenceIn(*E, Source).Name);
    if (const auto *Declarations = dyn_cast<DeclStmt>(Next))
      for (const Decl *Each : Declarations->decls())
        if (const auto *Named = dyn_cast<VarDecl>(Each);
            Named && Named->getIdentifier() && !Named->isInvalidDecl())
          Names.insert(Named->getName());
    llvm::append_range(Queue, Next->children());
  }
}

void Lowering::doubtDroppedText(const ir::Span &Text, const Stmt *Survivor) {
  if (!SharesText && Source.hasError(Text))
    doubt(Text, Survivor);
}

/// A statement that lacks its semicolon has the error, but costs what follows.
void Lowering::doubtGap(const ir::Span &Before, const ir::Span &Gap) {
  const StringRef Rest = Source.text(Gap).ltrim();
  const bool IsRunOn = Source.hasError(Before) && !Rest.empty() &&
                       !Source.text(Before).ends_with(";") &&
                       !StringRef(";#/").contains(Rest.front());
  if (!SharesText && (IsRunOn || Source.hasError(Gap)))
    return doubt(Gap, nullptr);
  // Another #if arm may test a status.
  if (Rest.contains('#'))
    for (const StringRef Name : identifiersIn(Rest))
      if (const ValueDecl *Local = Visible.lookup(Name);
          Local && Local->getType()->isEnumeralType())
        B.builtin(Builtin::Inspect, B.load(variable(*Local).Value));
}

void Lowering::doubt(const ir::Span &Text, const Stmt *Survivor) {
  llvm::StringSet<> Seen;
  collectNames(Survivor, Source, Seen);
  SmallVector<Reg> Touched;
  const SmallVector<StringRef> Words = identifiersIn(Source.text(Text));
  // If an API call was lost, even the variables that survive may have changed.
  if (llvm::any_of(Words, [&](StringRef Word) {
        return api::findFunction(Word) && !Seen.contains(Word);
      }))
    Seen.clear();
  for (const StringRef Name : Words) {
    if (!Seen.insert(Name).second)
      continue;
    if (const ValueDecl *Local = Visible.lookup(Name)) {
      const Operand Held = variable(*Local);
      const bool Fixed =
          Local->getType().getNonReferenceType().isConstQualified() ||
          isObject(Local->getType());
      Touched.push_back(Fixed && Held.IsAddress ? B.load(Held.Value)
                                                : Held.Value);
    } else if (EnclosingClass &&
               llvm::any_of(EnclosingClass->fields(), [&](const FieldDecl *F) {
                 return F->getName() == Name;
               })) {
      Touched.push_back(B.field(self(), Name));
    }
  }
  const bool IsLost = !Survivor && !Words.empty();
  if (Touched.empty() && !IsLost)
    return;
  const llvm::SaveAndRestore Place(B.Here, Text);
  const Reg Result =
      B.builtin(Builtin::Unknown, Touched, ir::Storage::Unknown, ir::Unparsed);
  if (IsLost)
    lostStatement(Words, Result);
}

/// Whether \p Text is one statement of the form `Head << "text" ...;`.
static bool streamsText(StringRef Text, StringRef Head) {
  Text = Text.substr(Text.find(Head) + Head.size()).ltrim();
  return Text.starts_with("<<") && Text.contains('"') &&
         identifiersIn(
             Text.substr(std::min(Text.find(";\n"), Text.find(";\r"))))
             .empty();
}

void Lowering::lostStatement(ArrayRef<StringRef> Words, Reg Result) {
  B.lastOp().Name = llvm::join(Words, " ");
  if (streamsText(Source.text(B.Here), Words[0]))
    B.lastOp().Kind = ir::Storage::String;
  if (Words[0] == "throw")
    B.raise("");
  else if (Words[0] == "return")
    B.returnValue(Result);
  else if (llvm::is_contained(Words, "return"))
    B.ifElse(B.unknown(), [&] { lostReturn(); });
  // A break may belong to a loop or switch that was lost with it.
  if (llvm::is_contained(Words, "break") &&
      llvm::none_of(Words, [](StringRef Word) {
        return isOneOf(Word, {"for", "while", "switch"});
      }))
    B.ifElse(B.unknown(), [&] { B.breakOut(); });
}

/// Nothing is known of what such a path has done for its caller, or released.
void Lowering::lostReturn() {
  SmallVector<Reg> Cells;
  for (unsigned Index = 0; Index < Fn.Variables.size(); ++Index)
    Cells.push_back(B.variable(Index));
  const Reg Result = B.builtin(
      Builtin::Unknown, ArrayRef(Cells).take_front(Fn.Parameters + Fn.Captures),
      ir::Storage::Unknown, ir::Unparsed);
  Cells.insert(Cells.begin(), B.none());
  B.builtin(Builtin::Own, Cells);
  B.returnValue(Result);
}

void Lowering::releaseAtScopeEnd(QualType Lock) {
  if (shapeOf(Lock) != Shape::Lock || Lock->isReferenceType())
    return;
  const RecordDecl *Class = Lock->getAsRecordDecl();
  const bool MayBeHandedOn =
      (!Class || Class->getName() == "unique_lock") &&
      (shapeOf(ReturnType) == Shape::Lock ||
       llvm::is_contained(identifiersIn(Source.text(Fn.Where)), "move"));
  if (!MayBeHandedOn)
    B.pushCleanup([this] { B.named(Builtin::Lock, "release"); });
}

/// A block in a macro's body may have lost what lay between these two tokens.
void Lowering::doubtMacroBody(SourceLocation After, SourceLocation Before) {
  if (!After.isMacroID() || !Source.hasError(B.Here))
    return;
  const SmallVector<StringRef> Words =
      identifiersIn(Source.spelling({After, Before}));
  if (!Words.empty() && (Words[0] == "throw" || Words[0] == "return"))
    lostStatement(Words, B.builtin(Builtin::Unknown, {}, ir::Storage::Unknown,
                                   ir::Unparsed));
}

void Lowering::compound(const CompoundStmt &Block) {
  const auto Mark = B.mark();
  const ir::Span Whole = B.Here;
  OpenBlocks.emplace_back(Whole, Mark);
  ir::Span Done{Whole.Path, Whole.Begin, Whole.Begin};
  for (const Stmt *Child : Block.body()) {
    const ir::Span Next = Source.span(Child->getSourceRange());
    if (Whole.contains(Next) && Done.End <= Next.Begin) {
      doubtGap(Done, {Whole.Path, Done.End, Next.Begin});
      Done = Next;
    }
    statement(Child);
  }
  doubtGap(Done, {Whole.Path, Done.End, Whole.End});
  doubtMacroBody(Block.body_empty()
                     ? Block.getLBracLoc()
                     : Source.after(Block.body_back()->getEndLoc()),
                 Block.getRBracLoc());
  OpenBlocks.pop_back();
  B.Here.Begin = B.Here.End - (B.Here.End != 0);
  if (OpenBlocks.empty() && Nesting == 1) {
    // Only code that was lost to an error ends without the object it promised.
    if (shapeOf(ReturnType) == Shape::Record)
      B.stop();
    // The result must be set before the outermost variables are destroyed.
    B.returnValue(B.none());
  }
  B.popTo(Mark);
}

void Lowering::ifStatement(const IfStmt &If) {
  if (isTestSection(If))
    return B.ifElse(B.builtin(Builtin::Guess), [&] { scoped(If.getThen()); });
  const auto Mark = B.mark();
  statement(If.getInit());
  statement(If.getConditionVariableDeclStmt());
  if (If.getCond())
    doubtDroppedText(Source.span({If.getLParenLoc(), If.getRParenLoc()}),
                     If.getCond());
  B.ifElse([&](BlockId Yes, BlockId No) { condition(If.getCond(), Yes, No); },
           [&] { scoped(If.getThen()); }, [&] { scoped(If.getElse()); });
  B.popTo(Mark);
}

void Lowering::loop(const Expr *Condition, const Stmt *Body, const Expr *Step,
                    bool TestFirst) {
  B.loop(
      [&](BlockId Yes, BlockId No) {
        Condition ? condition(Condition, Yes, No) : B.jump(Yes);
      },
      [&] { scoped(Body); }, [&] { statement(Step); }, nullptr, TestFirst);
}

void Lowering::rangeFor(const CXXForRangeStmt &For) {
  const auto Mark = B.mark();
  statement(For.getInit());
  const VarDecl &Each = *For.getLoopVariable();
  const size_t Outer = Temporaries.size();
  const Reg Range = For.getRangeStmt() && For.getRangeInit()
                        ? value(For.getRangeInit())
                        : B.unknown();
  Temporaries.resize(Outer);
  B.forEach(Range, [&](Reg Element) {
    const auto Round = B.mark();
    const QualType Type = Each.getType();
    const unsigned Variable = declare(Each);
    const bool Copies =
        !Type->isReferenceType() && shapeOf(Type) == Shape::String;
    if (Copies)
      Element = onSequence(Builtin::Convert, Type, Element);
    B.store(B.variable(Variable), Type->isReferenceType() && !isObject(Type)
                                      ? spill(Element)
                                      : Element);
    if (Copies)
      destroyAtScopeEnd(Variable, Type);
    bindParts(Each);
    statement(For.getBody());
    B.popTo(Round);
  });
  B.popTo(Mark);
}

BlockId Lowering::blockFor(const void *Label) {
  auto [Slot, IsNew] = Labels.try_emplace(Label);
  if (IsNew)
    Slot->second = B.newBlock();
  return Slot->second;
}

void Lowering::switchStatement(const SwitchStmt &Switch) {
  const auto Mark = B.mark();
  statement(Switch.getInit());
  statement(Switch.getConditionVariableDeclStmt());
  const Reg Subject = value(Switch.getCond());
  const BlockId Done = B.newBlock();
  BlockId Otherwise = Done;
  SmallVector<const SwitchCase *> Cases;
  for (const SwitchCase *Each = Switch.getSwitchCaseList(); Each;
       Each = Each->getNextSwitchCase())
    Cases.push_back(Each);
  for (const SwitchCase *Each : llvm::reverse(Cases)) {
    const auto *Case = dyn_cast<CaseStmt>(Each);
    if (!Case) {
      Otherwise = blockFor(Each);
      continue;
    }
    const BlockId Next = B.newBlock();
    const Reg Matches = Case->getRHS() ? B.unknown()
                                       : B.binary(ir::Operator::Equal, Subject,
                                                  value(Case->getLHS()));
    B.branch(B.spanned(Matches,
                       Source.span({Case->getBeginLoc(), Case->getColonLoc()})),
             blockFor(Each), Next);
    B.enter(Next);
  }
  B.jump(Otherwise);
  B.breakable(Done, [&] { scoped(Switch.getBody()); });
  B.enter(Done);
  B.popTo(Mark);
}

void Lowering::tryStatement(const CXXTryStmt &Try) {
  B.tryCatch([&] { statement(Try.getTryBlock()); },
             [&](BlockId Done) {
               for (unsigned I = 0; I < Try.getNumHandlers(); ++I) {
                 const CXXCatchStmt &Handler = *Try.getHandler(I);
                 const RecordDecl *Class = Handler.getExceptionDecl()
                                               ? Handler.getCaughtType()
                                                     .getNonReferenceType()
                                                     ->getAsRecordDecl()
                                               : nullptr;
                 const StringRef Name = Class && Class->getName() != "exception"
                                            ? Class->getName()
                                            : "";
                 B.ifElse(B.named(Builtin::Catches, Name), [&] {
                   if (const VarDecl *Caught = Handler.getExceptionDecl())
                     B.store(B.variable(declare(*Caught)), B.unknown());
                   statement(Handler.getHandlerBlock());
                   B.jump(Done);
                 });
               }
               B.rethrow();
             });
}

/// The local object that `return x` moves to the caller.
static const VarDecl *returnedLocal(const Expr *Result, QualType ReturnType) {
  const Expr *E = Result ? Result->IgnoreImplicit() : nullptr;
  if (const auto *Copy = dyn_cast_or_null<CXXConstructExpr>(E);
      Copy && Copy->getConstructor()->isCopyOrMoveConstructor())
    E = Copy->getArg(0);
  const auto *Name =
      dyn_cast_or_null<DeclRefExpr>(E ? E->IgnoreParenImpCasts() : nullptr);
  const auto *Local = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  const bool Moves = Local && Local->hasLocalStorage() &&
                     !Local->getType()->isReferenceType() &&
                     isObject(Local->getType()) &&
                     shapeOf(Local->getType()) == shapeOf(ReturnType);
  return Moves ? Local : nullptr;
}

void Lowering::returnStatement(const ReturnStmt &Return) {
  const Expr *Result = Return.getRetValue();
  Reg Value = ir::NoReg;
  fullExpression([&] {
    if (const VarDecl *Local = returnedLocal(Result, ReturnType);
        Local && Variables.contains(Local))
      Value = B.load(B.variable(Variables[Local]));
    else
      Value = Result ? bindTo(ReturnType, Result) : B.none();
  });
  doubtDroppedText(B.Here, &Return);
  B.returnValue(Value);
}

void Lowering::gotoStatement(const GotoStmt &Goto) {
  const LabelStmt *Target = Goto.getLabel()->getStmt();
  const ir::Span Label =
      Target ? Source.span(Target->getBeginLoc()) : ir::Span();
  const auto Left = llvm::find_if(OpenBlocks, [&](const auto &Open) {
    return !Open.first.contains(Label);
  });
  B.leave(Left == OpenBlocks.end() ? B.mark() : Left->second,
          blockFor(Goto.getLabel()));
}

void Lowering::dispatch(const Stmt &S) {
  if (const auto *E = dyn_cast<Expr>(&S)) {
    fullExpression([&] {
      if (streamedAssertion(*E))
        return;
      // Clang does not materialise a temporary whose value is dropped.
      if (E->isPRValue() && mayOwnStorage(E->getType()))
        temporary(*E);
      else
        lower(E);
    });
    return doubtDroppedText(B.Here, E);
  }
  switch (S.getStmtClass()) {
  case Stmt::CompoundStmtClass:
    return compound(clang::cast<CompoundStmt>(S));
  case Stmt::DeclStmtClass:
    for (const Decl *Each : clang::cast<DeclStmt>(S).decls())
      if (const auto *Declared = dyn_cast<VarDecl>(Each))
        fullExpression([&] { define(*Declared); });
    return doubtDroppedText(B.Here, &S);
  case Stmt::IfStmtClass:
    return ifStatement(clang::cast<IfStmt>(S));
  case Stmt::WhileStmtClass: {
    const auto &While = clang::cast<WhileStmt>(S);
    statement(While.getConditionVariableDeclStmt());
    return loop(While.getCond(), While.getBody(), nullptr);
  }
  case Stmt::DoStmtClass: {
    const auto &Do = clang::cast<DoStmt>(S);
    if (!testAssertion(Do))
      loop(Do.getCond(), Do.getBody(), nullptr, /*TestFirst=*/false);
    return;
  }
  case Stmt::ForStmtClass: {
    const auto &For = clang::cast<ForStmt>(S);
    const auto Mark = B.mark();
    statement(For.getInit());
    loop(For.getCond(), For.getBody(), For.getInc());
    return B.popTo(Mark);
  }
  case Stmt::CXXForRangeStmtClass:
    return rangeFor(clang::cast<CXXForRangeStmt>(S));
  case Stmt::SwitchStmtClass:
    return switchStatement(clang::cast<SwitchStmt>(S));
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass: {
    const Stmt *Inner = &S;
    for (; isa_and_nonnull<SwitchCase>(Inner);
         Inner = clang::cast<SwitchCase>(Inner)->getSubStmt())
      B.enter(blockFor(clang::cast<SwitchCase>(Inner)));
    return statement(Inner);
  }
  case Stmt::LabelStmtClass:
    B.enter(blockFor(clang::cast<LabelStmt>(S).getDecl()));
    return statement(clang::cast<LabelStmt>(S).getSubStmt());
  case Stmt::GotoStmtClass:
    return gotoStatement(clang::cast<GotoStmt>(S));
  case Stmt::BreakStmtClass:
    return B.breakOut();
  case Stmt::ContinueStmtClass:
    return B.continueLoop();
  case Stmt::ReturnStmtClass:
    return returnStatement(clang::cast<ReturnStmt>(S));
  case Stmt::CXXTryStmtClass:
    return tryStatement(clang::cast<CXXTryStmt>(S));
  case Stmt::AttributedStmtClass:
    return statement(clang::cast<AttributedStmt>(S).getSubStmt());
  case Stmt::NullStmtClass:
    return;
  default:
    // Coroutines, inline assembly and the like are not followed.
    return B.stop();
  }
}

} // namespace cujit::cxx
