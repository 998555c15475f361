// A pointer is no proof of room once its storage may have moved or gone.
#include <memory>
#include <nvrtc.h>
#include <optional>
#include <string>
#include <vector>

void grown(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  std::vector<char> ptx(size);
  char *before = ptx.data();
  ptx.resize(size + 8);
  nvrtcGetPTX(prog, before);     // SITE: unknown
  nvrtcGetPTX(prog, ptx.data()); // SITE: safe
}

void withinReserve(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  std::vector<char> ptx;
  ptx.reserve(size);
  char *before = ptx.data();
  ptx.resize(size);
  nvrtcGetPTX(prog, before); // SITE: safe
}

void temporaryOwner(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  char *ptx = std::make_unique<char[]>(size).get();
  nvrtcGetPTX(prog, ptx); // SITE: unknown
}

void replacedOwner(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  auto owner = std::make_unique<char[]>(size);
  char *old = owner.get();
  owner = std::make_unique<char[]>(size);
  nvrtcGetPTX(prog, old);         // SITE: unknown
  nvrtcGetPTX(prog, owner.get()); // SITE: safe
}

void narrowedByWrapper(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  std::optional<short> kept = size;
  std::vector<char> ptx(*kept);
  nvrtcGetPTX(prog, ptx.data()); // SITE: unknown
}

void emplaced(nvrtcProgram prog, std::vector<std::string> &all) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  std::string &ptx = all.emplace_back(size, '\0');
  nvrtcGetPTX(prog, ptx.data()); // SITE: safe
}

class Bytes {
public:
  explicit Bytes(size_t count) : start(new char[count]) {}
  ~Bytes() { delete[] start; }
  char *const start;
};

void temporaryObject(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  char *ptx = Bytes(size).start;
  nvrtcGetPTX(prog, ptx); // SITE: unknown
}

void clearedPool(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  std::vector<std::vector<char>> pool;
  char *ptx = pool.emplace_back(size).data();
  pool.clear();
  nvrtcGetPTX(prog, ptx); // SITE: faulty
}

void temporaryVector(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  char *ptx = std::vector<char>(size).data();
  nvrtcGetPTX(prog, ptx); // SITE: unknown
}

void movedAway(nvrtcProgram prog, std::vector<std::unique_ptr<char[]>> &all) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  auto first = std::make_unique<char[]>(size);
  char *before = first.get();
  auto second = std::move(first);
  nvrtcGetPTX(prog, second.get()); // SITE: safe
  all.push_back(std::move(second));
  all.clear();
  nvrtcGetPTX(prog, before); // SITE: unknown
}

void guardWithoutName(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  char *kept = new char[size];
  char *lost = new char[size];
  std::unique_ptr<char[]> guard{kept};
  std::unique_ptr<char[]>{lost};
  nvrtcGetPTX(prog, kept); // SITE: safe
  nvrtcGetPTX(prog, lost); // SITE: unknown
}

template <class Action> struct AtEnd {
  Action action;
  ~AtEnd() { action(); }
};
template <class Action> AtEnd(Action) -> AtEnd<Action>;

void cleanupWithoutName(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  char *ptx = new char[size];
  AtEnd{[&] { delete[] ptx; }};
  nvrtcGetPTX(prog, ptx); // SITE: unknown
}

void capturedByCopy(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  std::string ptx;
  auto grow = [ptx](size_t count) mutable { ptx.resize(count); };
  grow(size);
  nvrtcGetPTX(prog, &ptx[0]); // FINDING: holds 0 bytes
}
