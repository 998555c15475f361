#include <fstream>
#include <map>
#include <nvrtc.h>
#include <sstream>
#include <string>
#include <unordered_map>

static std::string build(const std::string &source, const std::string &flag) {
  nvrtcProgram prog;
  nvrtcCreateProgram(&prog, source.c_str(), "k.cu", 0, nullptr, nullptr);
  const char *flags[] = {flag.c_str()};
  nvrtcCompileProgram(prog, 1, flags);
  size_t size;
  nvrtcGetCUBINSize(prog, &size);
  std::string image(size, '\0');
  nvrtcGetCUBIN(prog, &image[0]);
  nvrtcDestroyProgram(&prog);
  return image;
}

static std::map<std::string, std::string> images;

std::string subscript(const std::string &source, const std::string &flag) {
  if (!images.count(source))
    images[source] = build(source, flag); // FINDING: leaves out 'flag'
  return images[source];
}

std::string emplaced(const std::string &source, int arch) {
  static std::unordered_map<size_t, std::string> known;
  const size_t key = std::hash<std::string>()(source);
  auto found = known.find(key);
  if (found != known.end())
    return found->second;
  std::string image = build(source, "-arch=sm_" + std::to_string(arch));
  known.emplace(key, image); // FINDING: leaves out 'arch'
  return image;
}

std::string inserted(const std::string &source, bool debug) {
  if (images.find(source) == images.end())
    images.insert({source, build(source, debug ? "-G" : "-w")}); // FINDING: 'debug'
  return images.at(source);
}

std::string on_disk(const std::string &source, const std::string &flag) {
  const std::string path = "store/" + std::to_string(std::hash<std::string>()(source));
  std::ifstream old(path);
  if (old) {
    std::stringstream text;
    text << old.rdbuf();
    return text.str();
  }
  std::string image = build(source, flag);
  std::ofstream made(path);
  made << image; // FINDING: 'flag'
  return image;
}

static std::string named(const std::string &name, const std::string &source) {
  if (!images.count(name))
    images[name] = build(source, "-w");
  return images[name];
}

void both() {
  named("k", "__global__ void add() {}");
  named("other", "__global__ void other() {}");
  named("k", "__global__ void scale() {}"); // FINDING: a different source
}

std::string in_key(const std::string &source, int arch) {
  std::ostringstream key;
  key << source << arch;
  if (!images.count(key.str()))
    images[key.str()] = build(source, "-arch=sm_" + std::to_string(arch));
  return images[key.str()];
}

std::string table_for_each(const std::string &source, const std::string &flag) {
  static std::map<std::string, std::map<std::string, std::string>> tables;
  auto &table = tables[flag];
  if (!table.count(source))
    table[source] = build(source, flag);
  return table[source];
}

void output_file(const std::string &source, const std::string &flag, const std::string &path) {
  std::ofstream made(path);
  if (!made)
    return;
  made << build(source, flag);
}

struct Store {
  std::string flag;
  std::map<std::string, std::string> known;

  const std::string &fixed(const std::string &source) {
    std::string &image = known[source];
    if (image.empty())
      image = build(source, flag);
    return image;
  }

  const std::string &chosen(const std::string &source, const std::string &own) {
    std::string &image = known[source];
    if (image.empty())
      image = build(source, own); // FINDING: 'own'
    return image;
  }
};
