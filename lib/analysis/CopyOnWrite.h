// A value that copies share until one of them changes it.
#ifndef CUJIT_ANALYSIS_COPYONWRITE_H
#define CUJIT_ANALYSIS_COPYONWRITE_H

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/Support/Compiler.h"
#include <utility>

namespace cujit::analysis {

/// Null until it is edited. All copies must stay on one thread.
template <typename T> class CopyOnWrite {
public:
  CopyOnWrite() = default;
  explicit CopyOnWrite(const T &Held) : Shared(new Node{0, Held}) {}
  explicit CopyOnWrite(T &&Held) : Shared(new Node{0, std::move(Held)}) {}

  const T *get() const { return Shared ? &Shared->Held : nullptr; }
  const T &operator*() const { return Shared->Held; }
  const T *operator->() const { return &Shared->Held; }
  explicit operator bool() const { return Shared != nullptr; }
  /// Whether both are copies of one value.
  bool operator==(const CopyOnWrite &Other) const {
    return Shared == Other.Shared;
  }

  bool isOwn() const { return Shared && Shared->Users == 1; }
  T &edit() {
    if (!Shared)
      Shared = new Node{0, T()};
    else if (Shared->Users > 1)
      Shared = new Node{0, Shared->Held};
    return Shared->Held;
  }

private:
  struct Node {
    unsigned Users;
    T Held;

    // NOLINTBEGIN(readability-identifier-naming)
    void Retain() { ++Users; }
    void Release() {
      if (--Users == 0)
        destroy();
    }
    // NOLINTEND(readability-identifier-naming)
    LLVM_ATTRIBUTE_NOINLINE void destroy() { delete this; }
  };
  llvm::IntrusiveRefCntPtr<Node> Shared;
};

} // namespace cujit::analysis

#endif
