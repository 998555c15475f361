#include "tools/audit/Worker.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <cstring>
#include <ctime>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

using llvm::StringRef;
using llvm::sys::RetryAfterSignal;

namespace cujit::audit {

static bool sendMessage(int Socket, StringRef Message) {
  const size_t Size = Message.size();
  const std::string Frame =
      std::string(reinterpret_cast<const char *>(&Size), sizeof(Size)) +
      Message.str();
  for (StringRef Rest = Frame; !Rest.empty();) {
    const ssize_t Sent = RetryAfterSignal(-1, ::send, Socket, Rest.data(),
                                          Rest.size(), MSG_NOSIGNAL);
    if (Sent < 0)
      return false;
    Rest = Rest.drop_front(Sent);
  }
  return true;
}

static bool receiveAll(int Socket, void *Data, size_t Size) {
  for (size_t Done = 0; Done < Size;) {
    const ssize_t Count = RetryAfterSignal(
        -1, ::read, Socket, static_cast<char *>(Data) + Done, Size - Done);
    if (Count <= 0)
      return false;
    Done += Count;
  }
  return true;
}

static bool receiveMessage(int Socket, std::string &Message) {
  size_t Size = 0;
  if (!receiveAll(Socket, &Size, sizeof(Size)))
    return false;
  Message.resize(Size);
  return receiveAll(Socket, Message.data(), Size);
}

template <typename Resource>
static void setLimit(Resource Which, rlim_t Value) {
  rlimit Limit = {};
  getrlimit(Which, &Limit);
  Limit.rlim_cur = std::min(Value, Limit.rlim_max);
  setrlimit(Which, &Limit);
}

static void confineChild() {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  setLimit(RLIMIT_CORE, 0);
  setLimit(RLIMIT_STACK, rlim_t{64} << 20);
  if (!LLVM_ADDRESS_SANITIZER_BUILD)
    setLimit(RLIMIT_DATA, rlim_t{4} << 30);
  // Standard output belongs to the report, or to an editor.
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

llvm::Expected<std::unique_ptr<Worker>>
Worker::start(llvm::function_ref<std::string(StringRef)> Answer) {
  int Ends[2] = {-1, -1};
  const int Process = socketpair(AF_UNIX, SOCK_STREAM, 0, Ends) ? -1 : fork();
  if (Process < 0) {
    const std::string Why = llvm::sys::StrError();
    close(Ends[0]);
    close(Ends[1]);
    return llvm::createStringError("cannot start a worker process: " + Why);
  }
  close(Ends[Process == 0 ? 0 : 1]);
  if (Process != 0)
    return std::unique_ptr<Worker>(new Worker(Process, Ends[0]));

  confineChild();
  for (std::string Request; receiveMessage(Ends[1], Request);)
    if (!sendMessage(Ends[1], Answer(Request)))
      break;
  _exit(0);
}

int Worker::stop() {
  int Status = 0;
  if (Process > 0) {
    kill(Process, SIGKILL);
    RetryAfterSignal(-1, waitpid, Process, &Status, 0);
  }
  Process = 0;
  return Status;
}

Worker::~Worker() {
  stop();
  close(Socket);
}

Worker::Clock::duration Worker::processorTime() const {
  clockid_t Id = {};
  timespec Time = {};
  if (clock_getcpuclockid(Process, &Id) == 0)
    clock_gettime(Id, &Time);
  return std::chrono::seconds(Time.tv_sec) +
         std::chrono::nanoseconds(Time.tv_nsec);
}

bool Worker::isOverdue() {
  const Clock::time_point Now = Clock::now();
  if (Now >= Deadline)
    Deadline = std::min(Now + Allowed - (processorTime() - UsedBefore),
                        Sent + 10 * Allowed);
  return Now >= Deadline;
}

void Worker::send(StringRef Request, std::chrono::seconds Limit) {
  Allowed = Limit;
  UsedBefore = processorTime();
  Sent = Clock::now();
  Deadline = Sent + Limit;
  sendMessage(Socket, Request);
}

size_t Worker::waitForAny(llvm::ArrayRef<Worker *> Busy, int Input) {
  std::vector<pollfd> Sockets;
  for (const Worker *Each : Busy)
    Sockets.push_back({Each->Socket, POLLIN, 0});
  Sockets.push_back({Input, POLLIN, 0});
  while (true) {
    Clock::time_point Earliest = Clock::now() + std::chrono::minutes(1);
    for (const Worker *Each : Busy)
      Earliest = std::min(Earliest, Each->Deadline);
    const auto Left =
        std::chrono::ceil<std::chrono::milliseconds>(Earliest - Clock::now());
    poll(Sockets.data(), Sockets.size(), std::max<int64_t>(Left.count(), 0));
    if (Sockets.back().revents != 0)
      return Busy.size();
    for (size_t Index = 0; Index < Busy.size(); ++Index)
      if (Sockets[Index].revents != 0 || Busy[Index]->isOverdue())
        return Index;
  }
}

bool Worker::isReadable(int Input) {
  pollfd Ready = {Input, POLLIN, 0};
  return poll(&Ready, 1, 0) != 0;
}

llvm::Expected<std::string> Worker::receive() {
  waitForAny(this);
  if (!isReadable(Socket)) {
    stop();
    return llvm::createStringError("it took longer than the limit of " +
                                   llvm::Twine(Allowed.count()) + " s");
  }
  if (std::string Answer; receiveMessage(Socket, Answer))
    return Answer;
  const int Status = stop();
  return llvm::createStringError(
      "the worker crashed (" +
      (WIFSIGNALED(Status)
           ? std::string(strsignal(WTERMSIG(Status)))
           : "exit status " + std::to_string(WEXITSTATUS(Status))) +
      ")");
}

} // namespace cujit::audit
