#include "lib/pages/Pages.h"
#include "llvm/ADT/StringSwitch.h"

namespace cujit {

llvm::StringRef checkPage(llvm::StringRef Name) {
  Name.consume_front("cujit-");
  return llvm::StringSwitch<llvm::StringRef>(Name)
#include "Pages.inc"
      .Default("");
}

llvm::StringRef version() { return CUJIT_VERSION; }

} // namespace cujit
