// Chooses the functions of a translation unit that are worth lowering.
#include "lib/cxx/Frontend.h"
#include "lib/api/Hints.h"
#include "lib/cxx/CxxSource.h"
#include "lib/cxx/Lowering.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclFriend.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cujit::cxx {

static std::string linkName(const FunctionDecl &Declared) {
  if (Declared.isExternC() || !Declared.getASTContext().getLangOpts().CPlusPlus)
    return Declared.getNameAsString();
  return Declared.getQualifiedNameAsString() + "/" +
         std::to_string(Declared.getNumParams());
}

std::string UnitLowering::keyOf(const FunctionDecl &Declared) {
  // Code with errors may define one function twice.
  const FunctionDecl *Definition = nullptr;
  auto [Slot, IsNew] = Keys.try_emplace(
      Declared.hasBody(Definition) ? Definition : Declared.getCanonicalDecl());
  if (IsNew)
    Slot->second =
        (isLambdaCallOperator(&Declared) ? "lambda" : linkName(Declared)) +
        "#" + std::to_string(Keys.size());
  return Slot->second;
}

std::string UnitLowering::request(const FunctionDecl &Callee) {
  const FunctionDecl *Definition = nullptr;
  if (!Source.isSystem(Callee.getLocation()) && Depth <= MaxHelperDepth &&
      Callee.hasBody(Definition) && Definition->getBody() &&
      !isLambdaCallOperator(Definition) && Requested.insert(Definition).second)
    Queue.push_back({Definition, Depth});
  return keyOf(Callee);
}

void UnitLowering::start(const FunctionDecl &Definition) {
  if (Requested.insert(&Definition).second)
    Queue.push_back({&Definition, 0});
}

std::string UnitLowering::requestDestructor(const CXXRecordDecl &Class) {
  const CXXDestructorDecl *Destructor =
      Class.hasDefinition() ? Class.getDestructor() : nullptr;
  return Destructor && !Destructor->isTrivial() ? request(*Destructor) : "";
}

static ir::Function::Role purposeOf(const FunctionDecl &Declared) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Declared))
    return Constructor->isCopyOrMoveConstructor() ? ir::Function::Copier
                                                  : ir::Function::Constructor;
  if (isa<CXXDestructorDecl>(Declared))
    return ir::Function::Destructor;
  if (Declared.isMain())
    return ir::Function::Main;
  return isa<CXXMethodDecl>(Declared) && Declared.getIdentifier() &&
                 api::hintsAlone(api::Hint::Closes, Declared.getName())
             ? ir::Function::Closer
             : ir::Function::Ordinary;
}

ir::Function &UnitLowering::declare(const FunctionDecl &Declared,
                                    StringRef Key) {
  ir::Function &Fn = Result.addFunction(Key);
  Fn.LinkName = Key.split('#').first.str();
  Fn.Name = Declared.getQualifiedNameAsString();
  Fn.Where = Source.span(Declared.getSourceRange());
  Fn.Purpose = purposeOf(Declared);
  Fn.IsLocal =
      !Declared.isExternallyVisible() || isLambdaCallOperator(&Declared);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Declared);
      Method && Method->isInstance() && !isLambdaCallOperator(Method)) {
    // Instances of one template are different classes with one name.
    Fn.Class =
        Method->getParent()->getQualifiedNameAsString() + "#" +
        std::to_string(Classes.try_emplace(Method->getParent(), Classes.size())
                           .first->second);
    Result.Classes.try_emplace(Fn.Class);
  }
  return Fn;
}

void UnitLowering::lowerRequested() {
  for (; !Queue.empty(); Queue.pop_front()) {
    const FunctionDecl &Definition = *Queue.front().Definition;
    const llvm::SaveAndRestore Deeper(Depth, Queue.front().Depth + 1);
    Lowered.push_back(&Definition);
    Lowering(*this, declare(Definition, keyOf(Definition)))
        .lowerFunction(Definition);
  }
}

namespace {

/// Finds the user's function definitions, and which of them lead to the APIs.
class Survey {
public:
  Survey(const api::Recognizer &Names, const Places &Source)
      : Pointers(Source), Names(Names), Source(Source) {}

  void visit(const Decl &D);
  llvm::SetVector<const FunctionDecl *>
  choose(ArrayRef<std::string> Wanted) const;

  ApiPointers Pointers;

private:
  void add(const FunctionDecl &Declared);
  bool scan(const FunctionDecl &Definition);
  void noteInitialiser(const ValueDecl &Declared, const Expr *Init);
  template <typename Template> void visitTemplate(const Template &Generic);

  const api::Recognizer &Names;
  const Places &Source;
  llvm::SetVector<const FunctionDecl *> Definitions;
  std::vector<const FunctionDecl *> TouchApi;
  std::vector<std::pair<const FunctionDecl *, const ValueDecl *>> PointerUses;
  std::vector<std::pair<const FunctionDecl *, const Expr *>> IndirectCalls;
  llvm::DenseMap<const FunctionDecl *, SmallVector<const FunctionDecl *, 2>>
      Callers;
};

} // namespace

/// True if the body names an API function, or what looks like a wrapper of one.
bool Survey::scan(const FunctionDecl &Definition) {
  bool Touches = false;
  SmallVector<const Stmt *, 32> Queue{Definition.getBody()};
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Definition))
    for (const CXXCtorInitializer *Each : Constructor->inits()) {
      Pointers.note(Each->getAnyMember(), Each->getInit());
      Queue.push_back(Each->getInit());
    }
  while (!Queue.empty()) {
    const Stmt *Next = Queue.pop_back_val();
    if (!Next)
      continue;
    llvm::append_range(Queue, Next->children());
    Pointers.note(*Next);
    if (const auto *Declarations = dyn_cast<DeclStmt>(Next))
      for (const Decl *Each : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Each))
          Pointers.note(Variable, Variable->getInit());
    const FunctionDecl *Callee = nullptr;
    if (const auto *Call = dyn_cast<CallExpr>(Next)) {
      if (!Call->getCalleeDecl())
        IndirectCalls.emplace_back(&Definition, Call->getCallee());
    } else if (const auto *Made = dyn_cast<CXXConstructExpr>(Next)) {
      Callee = Made->getConstructor();
    } else if (const auto *Text = dyn_cast<StringLiteral>(Next)) {
      Touches = Touches ||
                (Text->isOrdinary() && api::findFunction(Text->getString()));
    } else if (isa<DeclRefExpr, MemberExpr, OverloadExpr,
                   CXXDependentScopeMemberExpr, DependentScopeDeclRefExpr,
                   RecoveryExpr>(Next)) {
      const Reference Named = referenceIn(*cast<Expr>(Next), Source);
      Callee = dyn_cast_or_null<FunctionDecl>(Named.Decl);
      if (Named.Decl && !Named.Decl->getType().isNull() &&
          Named.Decl->getType()->isFunctionPointerType())
        PointerUses.emplace_back(&Definition, Named.Decl);
      Touches = Touches ||
                ((!Named.Decl || Callee ||
                  !Named.Decl->getType()->isArithmeticType()) &&
                 (api::isNamedIn(Named.Name) ||
                  (Names.hasWrappers() && Names.isMentionedIn(Named.Name))));
    }
    if (Callee)
      Callers[Callee->getCanonicalDecl()].push_back(&Definition);
  }
  return Touches;
}

void Survey::add(const FunctionDecl &Declared) {
  if (!Declared.doesThisDeclarationHaveABody() || !Declared.getBody() ||
      Declared.isImplicit())
    return;
  // The inline forwarders of nvJitLink.h, and users' shims, are the API itself.
  const StringRef Name = Declared.getIdentifier() ? Declared.getName() : "";
  if (apiNamedBy({Name, {}, &Declared}) ||
      (Names.hasWrappers() &&
       Names.findWrapper(Declared.getQualifiedNameAsString())))
    return;
  if (Definitions.insert(&Declared) && scan(Declared))
    TouchApi.push_back(&Declared);
}

template <typename Template>
void Survey::visitTemplate(const Template &Generic) {
  for (const auto *Instance : Generic.specializations())
    visit(*Instance);
  visit(*Generic.getTemplatedDecl());
}

void Survey::noteInitialiser(const ValueDecl &Declared, const Expr *Init) {
  Pointers.note(&Declared, Init);
  SmallVector<const Stmt *> Queue{Init};
  while (!Queue.empty())
    if (const Stmt *Next = Queue.pop_back_val()) {
      Pointers.note(*Next);
      llvm::append_range(Queue, Next->children());
    }
}

void Survey::visit(const Decl &D) {
  if (!isa<TranslationUnitDecl>(D) && Source.isSystem(D.getLocation()))
    return;
  if (const auto *Function = dyn_cast<FunctionDecl>(&D)) {
    add(*Function);
    // Local classes, such as scope guards, have methods of their own.
    for (const Decl *Local : Function->decls())
      if (const auto *Class = dyn_cast<CXXRecordDecl>(Local);
          Class && !Class->isLambda())
        visit(*Class);
  } else if (const auto *Generic = dyn_cast<FunctionTemplateDecl>(&D)) {
    visitTemplate(*Generic);
  } else if (const auto *GenericClass = dyn_cast<ClassTemplateDecl>(&D)) {
    if (GenericClass->isThisDeclarationADefinition())
      visitTemplate(*GenericClass);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(&D);
             Friend && isa_and_nonnull<FunctionDecl>(Friend->getFriendDecl())) {
    visit(*Friend->getFriendDecl());
  } else if (const auto *Variable = dyn_cast<VarDecl>(&D);
             Variable && Variable->getInit()) {
    noteInitialiser(*Variable, Variable->getInit());
    if (const auto *Lambda = dyn_cast<LambdaExpr>(
            Variable->getInit()->IgnoreUnlessSpelledInSource()))
      add(*Lambda->getCallOperator());
  } else if (const auto *Field = dyn_cast<FieldDecl>(&D)) {
    noteInitialiser(*Field, Field->getInClassInitializer());
  } else if (isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl,
                 ExportDecl, CXXRecordDecl>(D)) {
    for (const Decl *Inner : cast<DeclContext>(D).decls())
      visit(*Inner);
  }
}

llvm::SetVector<const FunctionDecl *>
Survey::choose(ArrayRef<std::string> Wanted) const {
  llvm::SetVector<const FunctionDecl *> Chosen(TouchApi.begin(),
                                               TouchApi.end());
  for (const auto &[User, Pointer] : PointerUses)
    if (Pointers.lookup(Pointer))
      Chosen.insert(User);
  for (const auto &[User, Callee] : IndirectCalls)
    if (Pointers.lookupElement(*Callee))
      Chosen.insert(User);
  auto IsWanted = [&](const FunctionDecl *Each) {
    return Each->getIdentifier() && llvm::is_contained(Wanted, Each->getName());
  };
  for (const FunctionDecl *Each : Definitions)
    if (IsWanted(Each))
      Chosen.insert(Each);
  llvm::DenseSet<const FunctionDecl *> CallWanted;
  for (const auto &[Callee, Users] : Callers)
    if (IsWanted(Callee))
      CallWanted.insert(Users.begin(), Users.end());

  size_t Done = 0;
  for (unsigned Level = 0; Level < MaxCallerDepth; ++Level)
    for (const size_t End = Chosen.size(); Done < End; ++Done)
      for (const FunctionDecl *Caller :
           Callers.lookup(Chosen[Done]->getCanonicalDecl()))
        Chosen.insert(Caller);
  // An object is followed through all its methods.
  llvm::DenseSet<const DeclContext *> Classes;
  for (const FunctionDecl *Each : Chosen)
    if (isa<CXXMethodDecl>(Each))
      Classes.insert(Each->getParent());
  for (const FunctionDecl *Each : Definitions)
    if (CallWanted.contains(Each) ||
        (isa<CXXMethodDecl>(Each) && Classes.contains(Each->getParent())))
      Chosen.insert(Each);

  // A template's instances say more than its pattern does.
  llvm::DenseSet<const FunctionDecl *> Instantiated;
  for (const FunctionDecl *Each : Chosen)
    if (const FunctionDecl *Pattern = Each->getTemplateInstantiationPattern();
        Pattern && Pattern != Each)
      Instantiated.insert(Pattern);
  Chosen.remove_if(
      [&](const FunctionDecl *Each) { return Instantiated.contains(Each); });
  return Chosen;
}

using fix::Edition;

static Edition editionOf(ASTContext &Context) {
  if (!Context.getLangOpts().CPlusPlus)
    return Edition::C;
  if (!Context.getLangOpts().CPlusPlus11)
    return Edition::Cxx98;
  // The command defines this when no flag told it the project's standard.
  const bool IsGuess =
      Context.Idents.get("__cujit_guessed_standard__").hasMacroDefinition();
  return Context.getLangOpts().CPlusPlus17 && !IsGuess ? Edition::Cxx17
                                                       : Edition::Cxx11;
}

fix::Lowered lower(ASTContext &Context, const api::Recognizer &Names,
                   ArrayRef<SourceLocation> Errors,
                   ArrayRef<std::string> Wanted) {
  auto Result = std::make_unique<ir::Unit>(
      Context.getLangOpts().CPlusPlus ? ir::Language::Cxx : ir::Language::C);
  auto Source = std::make_unique<Places>(Context, *Result, Errors);
  Result->MainFile = Source->path(Context.getSourceManager().getMainFileID());
  const StringRef Text = Source->text(Result->MainFile);
  Result->UsesThreads = llvm::any_of(
      ArrayRef<StringRef>{"std::thread", "std::jthread", "std::async",
                          "pthread_create", "omp parallel"},
      [&](StringRef Sign) { return Text.contains(Sign); });

  Survey Functions(Names, *Source);
  for (const Decl *Top : Context.getTraversalScope())
    Functions.visit(*Top);
  UnitLowering Unit(Context, Names, *Result, *Source, Functions.Pointers);
  for (const FunctionDecl *Each : Functions.choose(Wanted))
    Unit.start(*Each);
  Unit.lowerRequested();
  return {std::move(Result), std::make_unique<CxxSource>(
                                 editionOf(Context), Context, std::move(Source),
                                 std::move(Unit.Lowered))};
}

} // namespace cujit::cxx
