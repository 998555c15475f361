#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

bool spell(Editor &, const PassImage &) { return false; }

} // namespace cujit::fix
