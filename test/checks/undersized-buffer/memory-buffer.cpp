#include <memory>
#include <nvrtc.h>

namespace llvm {
struct WritableMemoryBuffer {
  static std::unique_ptr<WritableMemoryBuffer> getNewUninitMemBuffer(size_t);
  char *getBufferStart();
};
} // namespace llvm

void sized(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetCUBINSize(prog, &size);
  auto image = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(size);
  nvrtcGetCUBIN(prog, image->getBufferStart()); // SITE: safe
}
