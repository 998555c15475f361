#include "lib/fix/rewrites/Rewrites.h"

namespace cujit::fix {

bool spell(Editor &, const BytesLiteral &) { return false; }

} // namespace cujit::fix
