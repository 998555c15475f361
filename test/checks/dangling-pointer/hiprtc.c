#include <hip/hiprtc.h>
#include <stdio.h>

void image_after_destroy(hiprtcLinkState link, FILE *file) {
  void *image;
  size_t size;
  hiprtcLinkComplete(link, &image, &size);
  hiprtcLinkDestroy(link);
  fwrite(image, 1, size, file); // FINDING: the linked image is used after
}
