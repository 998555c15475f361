// A forked process that answers requests, so that a crash or a hang is
// survived.
#ifndef CUJIT_AUDIT_WORKER_H
#define CUJIT_AUDIT_WORKER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <memory>

namespace cujit::audit {

class Worker {
public:
  using Clock = std::chrono::steady_clock;

  /// Forks; no other thread may be running. The child runs \p Answer on each
  /// request, under a memory limit, and dies with this object or this process.
  static llvm::Expected<std::unique_ptr<Worker>>
  start(llvm::function_ref<std::string(llvm::StringRef)> Answer);
  ~Worker();

  /// The child may use \p Limit of processor time, so that a busy machine
  /// changes no result, and ten times that in all. Failures show in receive().
  void send(llvm::StringRef Request, std::chrono::seconds Limit);

  /// Waits for the answer. The error says that the child crashed or ran out of
  /// time; the worker is then of no further use.
  llvm::Expected<std::string> receive();

  /// Waits until receive() would not block for one of \p Busy; gives its index.
  /// Gives their number if there is something to read from \p Input.
  static size_t waitForAny(llvm::ArrayRef<Worker *> Busy, int Input = -1);
  static bool isReadable(int Input);

private:
  Worker(int Process, int Socket) : Process(Process), Socket(Socket) {}
  /// Ends the child, and gives its wait status.
  int stop();
  Clock::duration processorTime() const;
  /// Moves the deadline on by the time that the child has not had yet.
  bool isOverdue();

  int Process;
  int Socket;
  std::chrono::seconds Allowed{};
  Clock::duration UsedBefore{};
  Clock::time_point Sent;
  Clock::time_point Deadline;
};

} // namespace cujit::audit

#endif
