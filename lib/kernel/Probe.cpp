// Clang is given the prelude, the source's types and constants, and a function
// for each parameter, a line to each. Its recovery from errors is not trusted:
// a line is spoilt if it has an error or a hole, or names what such a line
// declares.
#include "lib/kernel/Probe.h"
#include "lib/kernel/Instance.h"
#include "lib/kernel/Prelude.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Parse/ParseAST.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cujit::kernel {

static constexpr StringRef AnswerPrefix = "__answer";

std::string join(Tokens Words) {
  std::string Result;
  for (const Token &Each : Words) {
    // These would break the line, and are as good as a hole.
    const bool IsPlain =
        llvm::all_of(Each.Spelling, llvm::isPrint) && !Each.isAny({"#", "\\"});
    Result += (IsPlain ? Each.Spelling : "$") + ' ';
  }
  return Result;
}

static SmallVector<StringRef> wordsIn(StringRef Line) {
  SmallVector<StringRef> Words;
  while (!(Line = Line.drop_until(isWordCharacter)).empty()) {
    Words.push_back(Line.take_while(isWordCharacter));
    Line = Line.drop_front(Words.back().size());
  }
  return Words;
}

namespace {

class Reading {
public:
  /// The user's names are in a namespace, where they hide the prelude's.
  void addLine(const Namespaces &Scope, std::string Code) {
    Text += "namespace __user {";
    for (const std::string &Name : Scope)
      Text += "namespace " + Name + " {";
    Text += Code + ';' + std::string(Scope.size() + 1, '}') + '\n';
    Lines.push_back({std::move(Code)});
  }
  std::vector<Probed> answer(size_t Count, bool IsPacked);

  std::string Text = prelude() + '\n';

private:
  struct Line {
    std::string Code;
    std::vector<StringRef> Declared;
    const TypedefNameDecl *Answer = nullptr;
    bool HasError = false;
    bool IsSpoilt = false;
  };

  Line *lineAt(const SourceManager &Sources, SourceLocation Where) {
    const size_t Index = size_t(Sources.getExpansionLineNumber(Where)) - 2;
    return Index < Lines.size() ? &Lines[Index] : nullptr;
  }
  void collect(const DeclContext &Scope);
  void spoil();

  std::vector<Line> Lines;
};

} // namespace

void Reading::collect(const DeclContext &Scope) {
  for (const Decl *Each : Scope.decls()) {
    if (isa<NamespaceDecl, LinkageSpecDecl, EnumDecl>(Each))
      collect(*cast<DeclContext>(Each));
    const auto *Named = dyn_cast<NamedDecl>(Each);
    Line *At =
        lineAt(Each->getASTContext().getSourceManager(), Each->getLocation());
    if (!At || !Named || !Named->getIdentifier() || isa<NamespaceDecl>(Each))
      continue;
    At->Declared.push_back(Named->getName());
    At->HasError |= Each->isInvalidDecl();
    if (Named->getName().starts_with(AnswerPrefix))
      At->Answer = dyn_cast<TypedefNameDecl>(Each);
  }
}

void Reading::spoil() {
  llvm::StringMap<std::vector<Line *>> Users;
  std::vector<Line *> Work;
  for (Line &Each : Lines) {
    for (const StringRef Word : wordsIn(Each.Code))
      Users[Word].push_back(&Each);
    if (Each.HasError || hasHole(Each.Code))
      Work.push_back(&Each);
  }
  while (!Work.empty()) {
    Line &Each = *Work.back();
    Work.pop_back();
    if (!std::exchange(Each.IsSpoilt, true))
      for (const StringRef Name : Each.Declared)
        llvm::append_range(Work, std::exchange(Users[Name], {}));
  }
}

static Type describe(Sema &Parsed, QualType Of, bool IsPacked) {
  const ASTContext &Context = Parsed.getASTContext();
  if (Of->isDependentType() || Of->containsErrors())
    return {};
  if (Of->isVoidType())
    return {Type::Void};
  if (Of->isPointerType() || Of->isReferenceType())
    return Type::pointer();
  const CXXRecordDecl *Record = Of->getAsCXXRecordDecl();
  if (Of->isFunctionType() ||
      !Parsed.isCompleteType(Context.getSourceManager().getLocForStartOfFile(
                                 Context.getSourceManager().getMainFileID()),
                             Of) ||
      (Record && Record->getDefinition()->isInvalidDecl()))
    return {Record ? Type::Record : Type::Unknown};
  const int64_t Size = Context.getTypeSizeInChars(Of).getQuantity();
  if (Of->isBooleanType())
    return Type::boolean();
  if (Of->isIntegralOrEnumerationType())
    return Type::integer(Size, Of->isSignedIntegerOrEnumerationType());
  // The device has no wider floating type.
  if (Of->isRealFloatingType() && Size <= 8)
    return Type::floating(Size);
  if (!Record)
    return {};
  Type Result{Type::Record};
  const RecordDecl *Whole = Record->getDefinition();
  const FieldDecl *First =
      Whole->field_empty() ? nullptr : *Whole->field_begin();
  if (First && First->getName() == "__bits")
    return Type::floating(Size);
  if (First && First->getName() == "__lanes") {
    Result = describe(Parsed, Context.getBaseElementType(First->getType()),
                      IsPacked);
    if (!Result.isNumber())
      return {};
    Result.Lanes = Size / Result.Size;
  } else if (IsPacked || Size > INT32_MAX) {
    return Result;
  }
  Result.Size = Size;
  Result.Alignment = Context.getTypeAlignInChars(Of).getQuantity();
  return Result;
}

static Probed describeParameter(Sema &Parsed, QualType Of, bool IsPacked) {
  const ASTContext &Context = Parsed.getASTContext();
  Probed Result{describe(Parsed, Of, IsPacked)};
  if (Result.Own.Is != Type::Pointer)
    return Result;
  const QualType Pointee = Of->getPointeeType();
  Result.Pointee =
      describe(Parsed, Context.getBaseElementType(Pointee), IsPacked);
  if (const auto *Array = Context.getAsConstantArrayType(Pointee))
    Result.Extent = Array->getSize().getZExtValue();
  return Result;
}

/// Answers the last \p Count lines.
std::vector<Probed> Reading::answer(size_t Count, bool IsPacked) {
  Instance Clang;
  Preprocessor &PP = Clang.start(Text);
  Clang->createASTContext();
  ASTContext &Context = Clang->getASTContext();
  ASTConsumer Consumer;
  Sema Parsed(PP, Context, Consumer);
  ParseAST(Parsed, /*PrintStats=*/false, /*SkipFunctionBodies=*/true);
  collect(*Context.getTranslationUnitDecl());

  // This instantiates templates, so it comes before errors are counted.
  std::vector<Probed> Result;
  for (const Line &Each : ArrayRef(Lines).take_back(Count)) {
    const auto *Function =
        Each.Answer && !Each.HasError
            ? Each.Answer->getUnderlyingType()->getAs<FunctionProtoType>()
            : nullptr;
    Result.push_back(
        Function && Function->getNumParams() == 1
            ? describeParameter(Parsed, Function->getParamType(0), IsPacked)
            : Probed());
  }
  for (const Instance::Error &Each : Clang.Errors)
    if (Line *At = lineAt(Context.getSourceManager(), Each.Place))
      At->HasError = true;
  spoil();
  for (auto [Each, Answer] :
       llvm::zip(ArrayRef(Lines).take_back(Count), Result))
    if (Each.IsSpoilt) {
      const bool IsRecord = Answer.Own.Is == Type::Record && !Each.HasError &&
                            !hasHole(Each.Code);
      Answer = {{IsRecord ? Type::Record : Type::Unknown}};
    }
  return Result;
}

std::vector<Probed> Prober::probe(const Outline &Code, const Kernel &Of,
                                  StringRef TemplateArguments,
                                  ArrayRef<std::string> Parameters,
                                  bool IsPacked) {
  constexpr size_t MostTokens = 10'000;
  Reading Asked;
  for (const Declaration &Each : Code.Declarations)
    if (Each.Whole.size() <= MostTokens)
      Asked.addLine(Each.Scope, join(Each.Whole));

  llvm::StringSet<> TemplateNames;
  for (const Token &Each : Of.TemplateHead)
    if (Each.Is == Token::Name)
      TemplateNames.insert(Each.Spelling);
  for (size_t I = 0; I < Parameters.size(); ++I) {
    const std::string Function = "__probe" + std::to_string(I);
    std::string Line = "void " + Function + '(' + Parameters[I] + "); using " +
                       AnswerPrefix.str() + std::to_string(I) + " = decltype(" +
                       Function;
    const auto IsOfTemplate = [&](StringRef Word) {
      return TemplateNames.contains(Word);
    };
    if (llvm::none_of(wordsIn(Parameters[I]), IsOfTemplate))
      Line += ')';
    else if (TemplateArguments.empty())
      Line.clear();
    else
      Line = join(Of.TemplateHead) + Line + TemplateArguments.str() + ')';
    Asked.addLine(Of.Scope, std::move(Line));
  }
  const auto [Kept, IsNew] = Answers.try_emplace(
      Asked.Text.substr(prelude().size()) + (IsPacked ? "packed" : ""));
  if (IsNew)
    Kept->second = Asked.answer(Parameters.size(), IsPacked);
  return Kept->second;
}

} // namespace cujit::kernel
