// Tells the driver the real size of its log buffer.
#include "lib/fix/Variables.h"
#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

bool spell(Editor &E, const ClampLogSize &R) {
  const Node *Call = E.call(R.Call);
  if (!Call)
    return false;
  const Node *Given = E.at(R.Size);
  if (!Given || Given->function() != Call->function() || !isPure(*Given))
    return E.refuse("the size is not written in the function that passes it");
  const Node &Size = *Given->withoutCasts();
  return E.replace(Size, llvm::Twine(R.Room)) && removeUnusedAfter(E, Size);
}

} // namespace cujit::fix
