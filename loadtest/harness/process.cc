#include "loadtest/harness/process.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <string_view>
#include <system_error>
#include <utility>

namespace umwelt {
namespace {

template <typename Result>
Result CheckSyscall(Result result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

std::vector<char*> PointersTo(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

Words EnvironmentWith(Words variables) {
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string_view variable = *each;
    if (variable.starts_with("UMWELT_") || variable.starts_with("XDG_STATE_HOME=")) continue;
    if (!variable.starts_with("HOME=")) variables.emplace_back(variable);
  }
  return variables;
}

}  // namespace

Process::Process(const Invocation& invocation)
    : program_(invocation.program.empty() ? UMWELT_PROGRAM : invocation.program) {
  Words arguments = invocation.arguments;
  arguments.insert(arguments.begin(), program_);
  Words variables = EnvironmentWith(invocation.variables);
  const std::vector<char*> argv = PointersTo(arguments);
  const std::vector<char*> envp = PointersTo(variables);

  const int in = CheckSyscall(memfd_create("input", MFD_CLOEXEC), "memfd_create");
  CheckSyscall(pwrite(in, invocation.input.data(), invocation.input.size(), 0), "pwrite");
  std::array<int, 2> out{};
  std::array<int, 2> err{};
  CheckSyscall(pipe2(out.data(), O_CLOEXEC), "pipe2");
  CheckSyscall(pipe2(err.data(), O_CLOEXEC), "pipe2");

  const pid_t parent = getpid();
  pid_ = CheckSyscall(fork(), "fork");
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // Detach from this process's terminal, so that the child cannot prompt there for a password.
    setsid();
    std::signal(SIGHUP, invocation.ignores_hangup ? SIG_IGN : SIG_DFL);
    dup2(in, STDIN_FILENO);
    dup2(out[1], STDOUT_FILENO);
    dup2(err[1], STDERR_FILENO);
    // Asio opens its sockets without close-on-exec.
    closefrom(STDERR_FILENO + 1);
    if (getppid() == parent) execvpe(argv[0], argv.data(), envp.data());
    _exit(127);
  }
  for (const int theirs : {in, out[1], err[1]}) close(theirs);
  collectors_.emplace_back([this, pipe = out[0]] { Collect(pipe, ending_.out); });
  collectors_.emplace_back([this, pipe = err[0]] { Collect(pipe, ending_.err); });
}

Process::~Process() {
  Signal(SIGKILL);
  if (pid_ != 0) waitpid(pid_, nullptr, 0);
}

std::string Process::FirstLine() {
  std::unique_lock lock(mutex_);
  const auto has_line = [this] { return ending_.out.find('\n') != std::string::npos; };
  changed_.wait_for(lock, kTimeout, [&] { return has_line() || open_pipes_ == 0; });
  if (!has_line()) throw std::runtime_error(program_ + " printed no line: " + ending_.err);
  return ending_.out.substr(0, ending_.out.find('\n'));
}

std::string Process::Output() {
  const std::scoped_lock lock(mutex_);
  return ending_.out;
}

std::string Process::Log() {
  const std::scoped_lock lock(mutex_);
  return ending_.err;
}

void Process::Signal(int signal) const {
  if (pid_ != 0) kill(pid_, signal);
}

void Process::LimitFileSize(uint64_t bytes) const {
  if (pid_ == 0) throw std::logic_error("the process has ended");
  const rlimit limit{.rlim_cur = bytes, .rlim_max = RLIM_INFINITY};
  CheckSyscall(prlimit(pid_, RLIMIT_FSIZE, &limit, nullptr), "prlimit");
}

ProcessResult Process::Wait() {
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, kTimeout, [this] { return open_pipes_ == 0; })) {
    throw std::runtime_error(program_ + " has not ended: " + ending_.err);
  }
  if (pid_ != 0) {
    int status = 0;
    CheckSyscall(waitpid(std::exchange(pid_, 0), &status, 0), "waitpid");
    ending_.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  }
  return ending_;
}

void Process::Collect(int pipe, std::string& text) {
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0; (size = read(pipe, buffer.data(), buffer.size())) > 0;) {
    const std::scoped_lock lock(mutex_);
    text.append(buffer.data(), size);
    changed_.notify_all();
  }
  close(pipe);
  const std::scoped_lock lock(mutex_);
  --open_pipes_;
  changed_.notify_all();
}

std::string PathOfUmwelt() { return UMWELT_PROGRAM; }

bool Eventually(const std::function<bool()>& condition) {
  constexpr std::chrono::milliseconds kPollInterval(10);
  const auto deadline = std::chrono::steady_clock::now() + kTimeout;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(kPollInterval);
  }
  return true;
}

}  // namespace umwelt
