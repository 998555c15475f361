#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

bool spell(Editor &, const ComparePair &) { return false; }

} // namespace cujit::fix
