// DORMANT: debug
// WAKE: named-file deleted-file
#include "Harness.h"
#include <unistd.h>

int build(const struct Job *job) {
  const char *name = job->Name;
  char path[] = "kernel_XXXXXX";
  if (job->Debug) {
    const int fd = mkstemp(path);
    if (fd >= 0) {
      if (write(fd, job->Source, job->SourceSize) < 0)
        perror("write");
      close(fd);
      name = path;
    }
  }
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, job->Source, name, 0, NULL, NULL));
  const int failed = compileAndUse(prog, job);
  CHECK(nvrtcDestroyProgram(&prog));
  unlink(name);
  return failed;
}
