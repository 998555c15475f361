// Finds the Python distributions that files belong to.
#ifndef CUJIT_AUDIT_PACKAGES_H
#define CUJIT_AUDIT_PACKAGES_H

#include "lib/report/Output.h"

namespace cujit::audit {

/// Whether a folder's entry of this name describes a package: a .dist-info or
/// .egg-info folder, or the PKG-INFO of a source distribution.
bool isPackageMark(llvm::StringRef Name);
/// Whether findPackages may read the file.
bool isPackageMetadata(llvm::StringRef Path);

/// The marks in the folders that hold \p Paths, at any height.
std::vector<std::string> packageMarksAbove(llvm::ArrayRef<std::string> Paths);

/// Sets the Packages and PackageOfFile of \p Run, for the packages at \p Marks
/// that hold any of \p Files.
void findPackages(std::vector<std::string> Marks,
                  llvm::ArrayRef<std::string> Files, report::RunInfo &Run);

} // namespace cujit::audit

#endif
