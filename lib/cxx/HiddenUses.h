// A parse does not see other #if arms, the arguments that a macro drops, or
// text with errors. A rewrite that reasons about uses must not miss those.
#ifndef CUJIT_CXX_HIDDENUSES_H
#define CUJIT_CXX_HIDDENUSES_H

#include "lib/fix/Editor.h"

namespace cujit::cxx {

/// Whether the finished rewrite in \p E bears on a name that such text uses.
bool affectsHiddenUse(fix::Editor &E);

} // namespace cujit::cxx

#endif
