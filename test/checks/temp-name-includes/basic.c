#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

void folder_of(const char *path, char *folder, size_t room);

void folder_lost(nvrtcProgram *prog, const char *source, const char *name, int debug) {
  char temp[] = "/tmp/kernel_XXXXXX";
  if (debug) {
    close(mkstemp(temp));
    name = temp; // NOTE: the name is replaced here
  }
  CHECK(nvrtcCreateProgram(prog, source, name, 0, NULL, NULL)); // FINDING: --include-path
  CHECK(nvrtcCompileProgram(*prog, 0, NULL));
}

void working_directory_passed(nvrtcProgram *prog, const char *source, const char *name) {
  char temp[] = "/tmp/kernel_XXXXXX";
  const char *options[] = {"-I."};
  if (mkstemp(temp) >= 0)
    name = temp;
  CHECK(nvrtcCreateProgram(prog, source, name, 0, NULL, NULL));
  CHECK(nvrtcCompileProgram(*prog, 1, options));
}

void folder_passed_back(nvrtcProgram *prog, const char *source, const char *name) {
  char temp[] = "/tmp/kernel_XXXXXX";
  char folder[512], include[600];
  folder_of(name, folder, sizeof folder);
  snprintf(include, sizeof include, "--include-path=%s", folder);
  const char *options[] = {include};
  if (mkstemp(temp) >= 0)
    name = temp;
  CHECK(nvrtcCreateProgram(prog, source, name, 0, NULL, NULL));
  CHECK(nvrtcCompileProgram(*prog, 1, options));
}

void includes_nothing(nvrtcProgram *prog, const char *name) {
  char temp[] = "/tmp/kernel_XXXXXX";
  if (mkstemp(temp) >= 0)
    name = temp;
  CHECK(nvrtcCreateProgram(prog, "__global__ void k() {}", name, 0, NULL, NULL));
  CHECK(nvrtcCompileProgram(*prog, 0, NULL));
}
