#include <cuda.h>
#include <vector>

static void run(const char *path, void **args) {
  CUmodule module;
  CUfunction kernel;
  cuModuleLoad(&module, path);
  cuModuleGetFunction(&kernel, module, "k");
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, args, 0);
  cuModuleUnload(module);
}

void alive_in_the_caller(const char *path) {
  int count = 1;
  void *args[] = {&count};
  run(path, args);
}

void inner_block(CUfunction kernel, int rows) {
  void *args[2] = {&rows};
  {
    int count = rows * 2;
    args[1] = &count; // NOTE: its address is taken here
  } // NOTE: its life ends here
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, args, 0); // FINDING: argument 2
}

template <typename T> void add(std::vector<void *> &args, T value) { args.push_back(&value); }
template <typename T> void refer(std::vector<void *> &args, T &value) { args.push_back(&value); }

void by_value(CUfunction kernel, int rows) {
  std::vector<void *> args;
  add(args, rows);
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, args.data(), 0); // FINDING: argument 1
}

void by_reference(CUfunction kernel, int rows) {
  std::vector<void *> args;
  refer(args, rows);
  {
    static int once = 1;
    args.push_back(&once);
  }
  auto go = [&] { cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, args.data(), 0); };
  go();
}
