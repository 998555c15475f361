// Questions about a log or code after it has been fetched.
#ifndef CUJIT_ANALYSIS_QUERIES_OUTPUTS_H
#define CUJIT_ANALYSIS_QUERIES_OUTPUTS_H

#include "lib/analysis/Observer.h"

namespace cujit::analysis {

struct Object;

/// The output that a value refers to. Valid during the event.
class FetchedOutput {
public:
  FetchedOutput(const Value &Pointer, const Object &Buffer, PathView Here);

  const api::Output &Output;
  const Place FetchedAt;
  const Symbol Size;
  const Handle *const From;
  /// The status of the compile that produced it.
  const Symbol CompileStatus;
  const bool IsBinary;
  /// Of the buffer that holds it now.
  const ir::Storage Kind;
  const ir::Op *const MadeAt;
  const ir::Op *const SizedAt;

  /// Whether the value points at the output's first byte.
  bool isAtStart() const;
  /// Whether the buffer has exactly the output's size.
  bool fillsBuffer() const;
  /// Whether the buffer ends where the output does, and that is never empty.
  bool endsBuffer() const;
  bool losesLastByte(const Use &U) const;
  /// Whether the terminator is within \p Extent, or else the buffer's length.
  bool keepsTerminator(const std::optional<Term> &Extent = {}) const;
  /// Whether the value is a string object, whose length counts.
  bool isString() const;
  /// Whether an empty log would look empty to whoever gets the value.
  bool staysEmpty() const;
  /// Whether a raw pointer to it finds no terminator within the buffer.
  bool runsPastBuffer() const;
  /// Whether the buffer is static, and the value is no copy of it.
  bool refersToStatic(const ir::Function &In) const;
  /// The retrieval of an unread output that this one replaced, if the value was
  /// meant to refer to that.
  const ir::Op *displaced(bool WantsCode) const;

private:
  Term length() const;

  const Value Pointer;
  const Object &Buffer;
  const State &S;
};

std::optional<FetchedOutput> fetchedOutput(const Value &V, PathView Here);
inline std::optional<FetchedOutput> fetchedOutput(const Use &U, PathView Here) {
  return fetchedOutput(U.Subject, Here);
}
/// The output that the call loads or links, even from an unknown allocator.
std::optional<FetchedOutput> fetchedImage(const ApiCall &Call, PathView Here);

} // namespace cujit::analysis

#endif
