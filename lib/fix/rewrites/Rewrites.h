// One function for each repair, in the file of its name. Each makes its changes
// only if it knows every use and effect that they reach to be indifferent.
#ifndef CUJIT_FIX_REWRITES_REWRITES_H
#define CUJIT_FIX_REWRITES_REWRITES_H

#include "lib/fix/Editor.h"

namespace cujit::fix {

bool spell(Editor &E, const AddTerminator &R);
bool spell(Editor &E, const BytesLiteral &R);
bool spell(Editor &E, const ClampLogSize &R);
bool spell(Editor &E, const ComparePair &R);
bool spell(Editor &E, const CopyName &R);
bool spell(Editor &E, const DestroyHandle &R);
bool spell(Editor &E, const DropTerminator &R);
bool spell(Editor &E, const GuardLog &R);
bool spell(Editor &E, const KeepLastByte &R);
bool spell(Editor &E, const OptionCount &R);
bool spell(Editor &E, const OptionSpelling &R);
bool spell(Editor &E, const OptionValue &R);
bool spell(Editor &E, const PassImage &R);
bool spell(Editor &E, const PassSize &R);
bool spell(Editor &E, const ReserveToResize &R);
bool spell(Editor &E, const ResizeBuffer &R);
bool spell(Editor &E, const RoomForTerminator &R);
bool spell(Editor &E, const SeparateTempPath &R);
bool spell(Editor &E, const WrapNumber &R);
bool spell(Editor &E, const WritableBytes &R);
bool spell(Editor &E, const WritableString &R);

// What ResizeBuffer comes to for some buffers.
bool matchQuery(Editor &E, const ResizeBuffer &R, const Node &Allocation);
bool newArray(Editor &E, const ResizeBuffer &R, const Node &New);
bool replaceArray(Editor &E, const ResizeBuffer &R, const Node &Array);

} // namespace cujit::fix

#endif
