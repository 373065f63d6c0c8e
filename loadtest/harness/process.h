// Runs the real binary, or another program.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <google/protobuf/util/json_util.h>

namespace umwelt {

// A wait this long means that something has failed.
inline constexpr std::chrono::seconds kTimeout(90);

using Words = std::vector<std::string>;

struct Invocation {
  Words arguments;
  // NAME=value. Of this process's own variables, none that umwelt reads is passed on.
  Words variables;
  std::string input;
  // As under `nohup`.
  bool ignores_hangup = false;
  // A path, or a name to look for in PATH. Empty for umwelt.
  std::string program;
};

struct ProcessResult {
  // The exit status, or minus the signal.
  int status = 0;
  std::string out;
  std::string err;
};

// The child is killed when this object is destroyed, or when the thread that started it ends.
class Process {
 public:
  explicit Process(const Invocation& invocation);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Waits for the first line of standard output. Throws if the process ends without one.
  std::string FirstLine();
  // Its standard output, and its standard error, so far.
  std::string Output();
  std::string Log();
  pid_t pid() const { return pid_; }
  void Signal(int signal) const;
  // From now on, writing beyond this offset in any file fails, as on a full disk.
  void LimitFileSize(uint64_t bytes) const;
  ProcessResult Wait();

 private:
  void Collect(int pipe, std::string& text);

  const std::string program_;
  // Zero once the child has been reaped, since its id may then be reused.
  pid_t pid_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
  ProcessResult ending_;
  int open_pipes_ = 2;
  std::vector<std::jthread> collectors_;
};

inline ProcessResult Umwelt(const Words& arguments, const Words& variables = {},
                            const std::string& input = "") {
  return Process({arguments, variables, input}).Wait();
}

std::string PathOfUmwelt();

// Polls `condition`. False if it does not hold within kTimeout.
bool Eventually(const std::function<bool()>& condition);

// Throws unless `json` is one such message and nothing else.
template <typename Message>
Message FromJson(const std::string& json) {
  Message message;
  const auto status = google::protobuf::util::JsonStringToMessage(json, &message);
  if (!status.ok()) throw std::runtime_error(status.ToString() + " in: " + json);
  return message;
}

}  // namespace umwelt
