#include <nvrtc.h>
#include <string>
#include <vector>

nvrtcResult characters_only(nvrtcProgram *prog, const std::string &text) {
  std::vector<char> source(text.begin(), text.end());
  return nvrtcCreateProgram(prog, source.data(), "k.cu", 0, nullptr, nullptr); // FINDING: no terminator
}

nvrtcResult terminated(nvrtcProgram *prog, const std::string &text) {
  std::vector<char> source(text.begin(), text.end());
  source.push_back('\0');
  return nvrtcCreateProgram(prog, source.data(), "k.cu", 0, nullptr, nullptr);
}

nvrtcResult copied_with_it(nvrtcProgram *prog, const std::string &text) {
  std::vector<char> source(text.c_str(), text.c_str() + text.size() + 1);
  return nvrtcCreateProgram(prog, source.data(), "k.cu", 0, nullptr, nullptr);
}
