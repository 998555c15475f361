// FLAGS: -std=c++20
#include "library-types.h"
#include <memory>
#include <memory_resource>
#include <nvrtc.h>
#include <string>
#include <vector>

void sized(nvrtcProgram prog, std::pmr::memory_resource *pool) {
  size_t size = 0;
  nvrtcGetCUBINSize(prog, &size);
  llvm::SmallVector<char, 16> small(size);
  nvrtcGetCUBIN(prog, small.data()); // SITE: safe
  llvm::SmallString<16> text;
  text.resize(size);
  nvrtcGetCUBIN(prog, text.data()); // SITE: safe
  c10::SmallVector<char, 16> torch(size);
  nvrtcGetCUBIN(prog, torch.data()); // SITE: safe
  absl::InlinedVector<char, 16> inlined(size);
  nvrtcGetCUBIN(prog, inlined.data()); // SITE: safe
  absl::FixedArray<char> fixed(size);
  nvrtcGetCUBIN(prog, fixed.data()); // SITE: safe
  thrust::host_vector<char> host(size);
  nvrtcGetCUBIN(prog, host.data()); // SITE: safe
  std::pmr::vector<char> pooled(size, pool);
  nvrtcGetCUBIN(prog, pooled.data()); // SITE: safe
  std::pmr::string pooledText(pool);
  pooledText.resize(size);
  nvrtcGetCUBIN(prog, pooledText.data()); // SITE: safe
  auto unique = std::make_unique_for_overwrite<char[]>(size);
  nvrtcGetCUBIN(prog, unique.get()); // SITE: safe
  auto shared = std::make_shared_for_overwrite<char[]>(size);
  nvrtcGetCUBIN(prog, shared.get()); // SITE: safe
}

void onlyReserved(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetCUBINSize(prog, &size);
  absl::InlinedVector<char, 16> image;
  image.reserve(size);
  // CHECK-FIXES: image.resize(size);
  nvrtcGetCUBIN(prog, image.data()); // FINDING: reserved but not resized
}

void notEditable(nvrtcProgram prog) {
  absl::FixedArray<char> fixed(4096);
  nvrtcGetCUBIN(prog, fixed.data()); // FINDING: holds 4096 bytes
  // NO-FIX:
}

void sameNameElsewhere(nvrtcProgram prog) {
  project::host_vector<char> bytes(4096);
  nvrtcGetCUBIN(prog, bytes.data()); // SITE: unknown
}
