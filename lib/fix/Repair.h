// What a check asks to have changed, in the IR's terms.
#ifndef CUJIT_FIX_REPAIR_H
#define CUJIT_FIX_REPAIR_H

#include "lib/ir/IR.h"

namespace cujit::fix {

enum class Kind : uint8_t {
#define CUJIT_FIX(Enumerator, Name, Languages, Title) Enumerator,
#include "lib/fix/Kinds.def"
};

struct Repair {
  /// The rewriter may choose a more specific kind to suit the code.
  Kind What = Kind::SizeFromQuery;
  const api::Function *Api = nullptr;
  ir::Convention Binding = ir::Convention::C;
  ir::Span Call;    ///< The API call at fault.
  ir::Span Subject; ///< The expression at fault: a destination, count or path.
  ir::Span Made;    ///< Where its storage, text or handle was made or sized.
  ir::Span Query;   ///< The size query that belongs to it, if there is one.
  /// The wrong query, the way out of the function, or the like.
  ir::Span Other;
  int64_t Amount = 0; ///< Spare bytes, or the right count.
  bool Exact = false; ///< The output fills the buffer.

  bool operator==(const Repair &R) const {
    return What == R.What && Call == R.Call && Subject == R.Subject &&
           Made == R.Made && Query == R.Query && Other == R.Other &&
           Amount == R.Amount && Exact == R.Exact;
  }
};

} // namespace cujit::fix

#endif
