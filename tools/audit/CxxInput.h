// Works out how to compile a C or C++ file.
#ifndef CUJIT_AUDIT_CXXINPUT_H
#define CUJIT_AUDIT_CXXINPUT_H

#include "tools/audit/SharedInputs.h"

namespace cujit::audit {

/// The dialect and the flags of \p File, from the database, the settings and
/// the command line. \p Contents settles what the extension leaves open.
cxx::Input inputFor(SharedInputs &Shared, const std::string &File,
                    const cxx::TokenScan &Contents);

/// The bodies to parse in \p Main, which is or includes \p Checked.
std::shared_ptr<const cxx::BodyFilter>
bodiesFor(SharedInputs &Shared, const cxx::Input &Main,
          const std::string &Checked, llvm::ArrayRef<std::string> Wanted);

} // namespace cujit::audit

#endif
