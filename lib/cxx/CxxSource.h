// A parsed translation unit, as the rewrites see it.
#ifndef CUJIT_CXX_CXXSOURCE_H
#define CUJIT_CXX_CXXSOURCE_H

#include "lib/cxx/Places.h"
#include "lib/fix/Source.h"
#include "llvm/Support/StringSaver.h"
#include <map>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace cujit::cxx {

/// Rewrites are confined to its functions, their classes' fields and the
/// globals that they name.
class CxxSource final : public fix::Source {
public:
  CxxSource(fix::Edition Standard, const clang::ASTContext &Context,
            std::unique_ptr<Places> Where,
            std::vector<const clang::FunctionDecl *> Functions)
      : Context(Context), Where(std::move(Where)), Standard(Standard),
        Functions(std::move(Functions)) {}

  fix::Edition edition() const override { return Standard; }
  const fix::Outline *outline(llvm::StringRef Path) override;
  const fix::Node *definitionOf(const fix::Node &Call) override;
  std::optional<Edit> fileEdit(const ir::Span &Place,
                               llvm::StringRef Text) const override;

  const clang::ASTContext &Context;
  std::unique_ptr<Places> Where;
  llvm::DenseMap<const fix::Node *, const clang::FunctionDecl *> Callees;
  llvm::BumpPtrAllocator Memory;
  llvm::UniqueStringSaver TypeNames{Memory};

private:
  fix::Edition Standard;
  std::vector<const clang::FunctionDecl *> Functions;
  std::map<llvm::StringRef, fix::Outline> Files;
};

/// \p Syntax must be a CxxSource.
const clang::SourceManager &sourceManagerOf(const fix::Source &Syntax);
Places &placesOf(fix::Source &Syntax);

} // namespace cujit::cxx

#endif
