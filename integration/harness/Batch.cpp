// Usage: batch LIBRARY SM LAUNCH [FOLDER DEBUG]...
// Runs a generated program once in each folder, as Harness.cpp does, and leaves
// `stdout`, `stderr` and, unless the program dies, `status` there.
#include "Harness.h"
#include "Host.h"
#include <dlfcn.h>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <unistd.h>

static decltype(&compileKernel) Subject;

void observe(const char *Label, const void *Bytes, size_t Size) {
  const std::string Copy(static_cast<const char *>(Bytes), Size);
  std::cout << Label << '=' << std::hash<std::string>()(Copy) << '\n';
}

int build(const Job *Work) {
  try {
    const int Status =
        Subject(Work->Source, Work->Name, Work->Arch, Work->Debug);
    for (const char *Path : {"kernel.ptx", "kernel.cubin"})
      if (std::filesystem::exists(Path)) {
        useFile(Path);
        std::filesystem::remove(Path);
      }
    return Status;
  } catch (const std::runtime_error &Error) {
    std::cout << "thrown: " << Error.what() << '\n';
    return 1;
  }
}

static void redirect(int Descriptor, const char *Path) {
  const int File = open(Path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  CHECK(dup2(File, Descriptor) < 0);
  close(File);
}

int main(int Count, char **Values) {
  if (Count < 4) {
    std::cerr << "usage: batch LIBRARY SM LAUNCH [FOLDER DEBUG]...\n";
    return 2;
  }
  void *Library = dlopen(Values[1], RTLD_NOW);
  if (!Library) {
    std::cerr << dlerror() << '\n';
    return 2;
  }
  Subject =
      reinterpret_cast<decltype(Subject)>(dlsym(Library, "compileKernel"));
  const int Errors = dup(STDERR_FILENO);
  for (int Index = 4; Index + 1 < Count; Index += 2) {
    std::filesystem::current_path(Values[Index]);
    redirect(STDOUT_FILENO, "stdout");
    redirect(STDERR_FILENO, "stderr");
    char *Arguments[] = {Values[0], Values[2], Values[3], Values[Index + 1]};
    const int Status = runJob(4, Arguments);
    std::ofstream("status") << Status;
  }
  // LeakSanitizer's report belongs to no one folder.
  dup2(Errors, STDERR_FILENO);
  return 0;
}
