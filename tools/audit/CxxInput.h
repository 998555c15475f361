// Works out how to compile a C or C++ file.
#ifndef CUJIT_AUDIT_CXXINPUT_H
#define CUJIT_AUDIT_CXXINPUT_H

#include "lib/flags/Flags.h"
#include "tools/audit/SharedInputs.h"

namespace cujit::audit {

struct BuildFlags {
  std::string Folder; ///< Where the compiler would run.
  flags::Arguments Flags;

  uint64_t digest() const;
};

/// From the database, the settings and the command line.
BuildFlags buildFlagsFor(SharedInputs &Shared, const std::string &File);

/// \p Contents settles the dialect where the extension and the flags do not.
cxx::Input inputFor(SharedInputs &Shared, const std::string &File,
                    const cxx::TokenScan &Contents);

} // namespace cujit::audit

#endif
