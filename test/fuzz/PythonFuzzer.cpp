// Any bytes lower to valid IR, and give findings that lie within them.
#include "checks/Checks.h"
#include "lib/ir/Verify.h"
#include "lib/python/Frontend.h"
#include <cassert>

using namespace cujit;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  const llvm::StringRef Text(reinterpret_cast<const char *>(Data), Size);
  const api::Recognizer Names;
  const auto Code = llvm::expectedToOptional(
      python::lower("jit.py", Text, python::Dialect::Python, Names));
  if (!Code)
    return 0;
  const std::vector<std::string> Problems = ir::verify(*Code->Unit);
  for (const std::string &Problem : Problems)
    llvm::errs() << Problem << '\n';
  assert(Problems.empty());

  checks::Options Settings;
  for (const checks::CheckInfo &Check : checks::all())
    Settings.Enabled.insert(Check.Name);
  if (Size % 2)
    Settings.Strict = Settings.Enabled;
  Settings.IsSuppressed = [](const Finding &, const ir::Span &) {
    return false;
  };
  for (const Finding &Found : checks::run(*Code, Settings, nullptr).Findings)
    assert(Found.Where.Begin <= Found.Where.End && Found.Where.End <= Size);
  return 0;
}
