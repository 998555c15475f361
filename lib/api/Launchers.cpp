#include "lib/api/Launchers.h"
#include <cstdint>
#include <cstring>

using llvm::StringRef;

namespace cujit::api {

static bool isLauncherAt(StringRef Text, size_t At) {
  const StringRef Rest = Text.substr(At);
  const StringRef Before = Text.take_front(At);
  // "occupy" and another package's "x.cuda.core" name neither library.
  return (Rest.starts_with("cupy") && !Before.ends_with_insensitive("oc")) ||
         ((Rest.starts_with("cuda.core") ||
           Rest.starts_with("cuda import core")) &&
          !Before.ends_with(".")) ||
         Rest.starts_with("cuLaunchKernel") ||
         (Rest.starts_with("l__") && Before.ends_with("__globa")) ||
         (Rest.starts_with("cuda") && Before.ends_with("py"));
}

bool namesLauncher(StringRef Text) {
  // Every Python file of an audit comes here, so "cu" and "l_" are sought at
  // sixteen places at once.
  using Block = char __attribute__((vector_size(16)));
  size_t At = 0;
  auto TestUpTo = [&](size_t End) {
    for (; At < End; ++At)
      if ((Text[At] == 'c' || Text[At] == 'l') && isLauncherAt(Text, At))
        return true;
    return false;
  };
  while (At + sizeof(Block) < Text.size()) {
    Block First;
    Block Second;
    std::memcpy(&First, Text.data() + At, sizeof(Block));
    std::memcpy(&Second, Text.data() + At + 1, sizeof(Block));
    const auto Starts =
        ((First == 'c') & (Second == 'u')) | ((First == 'l') & (Second == '_'));
    uint64_t Halves[2];
    std::memcpy(Halves, &Starts, sizeof(Halves));
    if ((Halves[0] | Halves[1]) == 0)
      At += sizeof(Block);
    else if (TestUpTo(At + sizeof(Block)))
      return true;
  }
  return TestUpTo(Text.size());
}

} // namespace cujit::api
