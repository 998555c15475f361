#include "tools/audit/Worker.h"
#include "gmock/gmock.h"
#include <csignal>
#include <unistd.h>

using namespace std::chrono_literals;

namespace cujit::audit {

static std::string ask(llvm::StringRef Request, std::chrono::seconds Limit) {
  const auto Child = llvm::cantFail(Worker::start([](llvm::StringRef Text) {
    if (Text == "crash")
      raise(SIGILL);
    while (Text == "hang")
      getppid();
    return Text.upper();
  }));
  Child->send(Request, Limit);
  llvm::Expected<std::string> Answer = Child->receive();
  return Answer ? *Answer : llvm::toString(Answer.takeError());
}

TEST(Worker, PassesMessagesLargerThanASocketHolds) {
  EXPECT_EQ(ask(std::string(4 << 20, 'x'), 60s), std::string(4 << 20, 'X'));
}

TEST(Worker, NamesACrash) {
  EXPECT_EQ(ask("crash", 60s), "the worker crashed (Illegal instruction)");
}

TEST(Worker, EndsAHang) {
  EXPECT_EQ(ask("hang", 1s), "it took longer than the limit of 1 s");
}

} // namespace cujit::audit
