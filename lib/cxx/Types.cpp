#include "lib/cxx/Types.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cujit::cxx {

/// The class or, for a dependent specialisation, its template.
static const NamedDecl *classOf(QualType Type) {
  if (const RecordDecl *Record = Type->getAsRecordDecl())
    return Record;
  if (const auto *Special =
          Type.getCanonicalType()->getAs<TemplateSpecializationType>())
    return Special->getTemplateName().getAsTemplateDecl();
  return nullptr;
}

static StringRef outermostNamespace(const Decl &D) {
  StringRef Name;
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Scope))
      Name = Space->getName();
  return Name;
}

static std::optional<models::Class> modelOf(const NamedDecl *Class) {
  if (!Class || !Class->getIdentifier())
    return std::nullopt;
  return models::findClass(outermostNamespace(*Class), Class->getName());
}

bool isEditable(QualType Type) {
  const auto Known =
      modelOf(Type.isNull() ? nullptr : classOf(Type.getNonReferenceType()));
  return !Known || Known->IsEditable;
}

Shape shapeOf(QualType Type) {
  if (Type.isNull())
    return Shape::Dependent;
  Type = Type.getNonReferenceType();
  if (Type->isArrayType())
    return Shape::Array;
  const NamedDecl *Class = classOf(Type);
  if (!Class)
    return (Type->isDependentType() || Type->isUndeducedType()) &&
                   !Type->isPointerType()
               ? Shape::Dependent
               : Shape::Scalar;
  if (const auto *Record = dyn_cast<CXXRecordDecl>(Class);
      Record && Record->isLambda())
    return Shape::Callable;
  if (const auto Known = modelOf(Class))
    return Known->Is;
  // The fields of these give a launch its shape.
  if (isa<RecordDecl>(Class) && Class->getIdentifier() &&
      (Class->getName() == "dim3" || Class->getName() == "CUlaunchConfig_st"))
    return Shape::Record;
  if (Class->getASTContext().getSourceManager().isInSystemHeader(
          Class->getLocation()))
    return Shape::Opaque;
  return isa<RecordDecl>(Class) ? Shape::Record : Shape::Dependent;
}

ir::Storage storageOf(Shape S) {
  switch (S) {
  case Shape::String:
  case Shape::View:
  case Shape::StringStream:
    return ir::Storage::String;
  case Shape::Vector:
    return ir::Storage::Vector;
  case Shape::StdArray:
  case Shape::Array:
    return ir::Storage::Array;
  case Shape::Tuple:
    return ir::Storage::Tuple;
  case Shape::FileStream:
    return ir::Storage::File;
  default:
    return ir::Storage::Unknown;
  }
}

static ArrayRef<TemplateArgument> templateArguments(QualType Type) {
  if (const auto *Special = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
          Type->getAsRecordDecl()))
    return Special->getTemplateArgs().asArray();
  if (const auto *Special =
          Type.getCanonicalType()->getAs<TemplateSpecializationType>())
    return Special->template_arguments();
  return {};
}

QualType elementType(QualType Type) {
  if (Type.isNull())
    return {};
  Type = Type.getNonReferenceType();
  if (Type->isPointerType())
    return Type->getPointeeType();
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    return Array->getElementType();
  const ArrayRef<TemplateArgument> Arguments = templateArguments(Type);
  if (Arguments.empty() || Arguments[0].getKind() != TemplateArgument::Type)
    return {};
  const QualType First = Arguments[0].getAsType();
  const Shape Outer = shapeOf(Type);
  return (Outer == Shape::Owner && First->isArrayType()) ||
                 Outer == Shape::Iterator
             ? elementType(First)
             : First;
}

int64_t sizeOf(QualType Type, const ASTContext &Context) {
  if (!Type.isNull() && Type->isPointerType())
    return Context.getTypeSizeInChars(Context.VoidPtrTy).getQuantity();
  if (Type.isNull() || Type->isDependentType() || Type->isIncompleteType() ||
      Type->isUndeducedType() || Type->isFunctionType() ||
      !Type->isConstantSizeType() || Type->containsErrors())
    return 1;
  // Laying out a class can fail after errors, and only "not a byte" matters.
  if (Type->getBaseElementTypeUnsafe()->isRecordType())
    return Context.getTypeSizeInChars(Context.VoidPtrTy).getQuantity();
  return Context.getTypeSizeInChars(Type).getQuantity();
}

std::optional<int64_t> fixedLength(QualType Type, const ASTContext &Context) {
  Type = Type.getNonReferenceType();
  if (const ConstantArrayType *Array = Context.getAsConstantArrayType(Type))
    return Array->getSExtSize();
  const ArrayRef<TemplateArgument> Arguments = templateArguments(Type);
  if (shapeOf(Type) == Shape::StdArray && Arguments.size() == 2 &&
      Arguments[1].getKind() == TemplateArgument::Integral)
    return Arguments[1].getAsIntegral().getExtValue();
  return std::nullopt;
}

bool isCharPointer(QualType Type) {
  if (Type.isNull())
    return false;
  Type = Type.getNonReferenceType();
  return (Type->isPointerType() || Type->isArrayType()) &&
         Type->getPointeeOrArrayElementType()->isCharType();
}

bool copiesOnWrite(QualType Type) {
  const NamedDecl *Class = classOf(Type.getNonReferenceType());
  // Every other implementation keeps its string in an inline namespace.
  return Class && Class->getIdentifier() &&
         Class->getName() == "basic_string" &&
         !Class->getDeclContext()->isInlineNamespace();
}

bool needsDestroying(QualType Type) {
  const Shape Kind = shapeOf(Type);
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return !Type->isReferenceType() &&
         (llvm::is_contained(
              {Shape::String, Shape::Vector, Shape::StdArray, Shape::Array},
              Kind) ||
          (Kind == Shape::Record && Class && Class->hasDefinition() &&
           !Class->hasTrivialDestructor()));
}

bool mayOwnStorage(QualType Type) {
  return needsDestroying(Type) ||
         llvm::is_contained({Shape::Owner, Shape::Optional, Shape::Tuple},
                            shapeOf(Type));
}

} // namespace cujit::cxx
