#include <cstring>
#include <fstream>
#include <memory>
#include <nvrtc.h>
#include <vector>

void sized_one_more(nvrtcProgram *prog, std::ifstream &in, size_t size) {
  std::vector<char> source(size + 1);
  in.read(source.data(), size);
  nvrtcCreateProgram(prog, source.data(), "k.cu", 0, nullptr, nullptr);
}

void resized_afterwards(nvrtcProgram *prog, std::ifstream &in, size_t size) {
  std::vector<char> source(size);
  in.read(source.data(), size);
  source.resize(size + 1);
  nvrtcCreateProgram(prog, source.data(), "k.cu", 0, nullptr, nullptr);
}

void terminated_at_the_count(nvrtcProgram *prog, std::ifstream &in) {
  char source[65536];
  in.read(source, sizeof source - 1);
  source[in.gcount()] = '\0';
  nvrtcCreateProgram(prog, source, "k.cu", 0, nullptr, nullptr);
}

void cleared_first(nvrtcProgram *prog, std::ifstream &in, size_t size) {
  std::unique_ptr<char[]> source(new char[size + 1]);
  std::memset(source.get(), 0, size + 1);
  in.read(source.get(), size);
  nvrtcCreateProgram(prog, source.get(), "k.cu", 0, nullptr, nullptr);
}
