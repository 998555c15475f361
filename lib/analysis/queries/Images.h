// Questions about what a loader or a linker is given.
#ifndef CUJIT_ANALYSIS_QUERIES_IMAGES_H
#define CUJIT_ANALYSIS_QUERIES_IMAGES_H

#include "lib/analysis/Observer.h"

namespace cujit::analysis {

/// An argument that is not what its parameter stands for.
struct MistakenImage {
  enum Kind : uint8_t {
    Source,           ///< CUDA source for an image.
    Path,             ///< A file's name for an image.
    ContainerAddress, ///< Not that of its elements.
    PointerAddress,   ///< That of a pointer to the image.
    ImageForPath,
  };
  Kind Is = Source;
  Argument Given;
  /// What made the text, or fetched the code.
  const ir::Op *MadeAt = nullptr;
};
std::optional<MistakenImage> mistakenImage(const ApiCall &Call, PathView Here);

/// The call out of view whose result is given as the image, if any.
const ir::Op *makerOfImage(const ApiCall &Call, PathView Here);
/// What kind of storage the use looks at.
ir::Storage storageOf(const Use &U, PathView Here);

} // namespace cujit::analysis

#endif
