#include "loadtest/harness/postgres/private_postgres.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <grp.h>
#include <libpq-fe.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

namespace umwelt {
namespace {

namespace fs = std::filesystem;

// PostgreSQL refuses to run as root.
constexpr uid_t kNobody = 65534;

constexpr const char* kCleanerScript = R"sh(
  read -r _
  if read -r pid <"$1/data/postmaster.pid"; then
    kill -QUIT "$pid"; kill -CONT "$pid"
    for _ in $(seq 100); do [ -e "$1/data/postmaster.pid" ] && sleep 0.05; done
  fi
  rm -rf "$1"
)sh";

void Require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error("private PostgreSQL: " + otherwise);
}

// Debian keeps the server's programs off the path, in a folder for each version.
fs::path ProgramFolder() {
  fs::path newest;
  std::error_code error;
  for (const auto& version : fs::directory_iterator("/usr/lib/postgresql", error)) {
    if (fs::exists(version.path() / "bin/initdb"))
      newest = std::max(newest, version.path() / "bin");
  }
  const char* path = std::getenv("PATH");
  std::istringstream folders(path == nullptr ? "" : path);
  for (std::string folder; newest.empty() && std::getline(folders, folder, ':');) {
    if (fs::exists(fs::path(folder) / "initdb", error)) newest = folder;
  }
  return newest;
}

// In a session of its own, so that a signal to our process group does not kill the cleaner.
pid_t Launch(std::vector<std::string> words, const fs::path& folder, int input = -1) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const std::string log = folder / "log";
  const pid_t child = fork();
  Require(child >= 0, "cannot fork");
  if (child > 0) return child;

  setsid();
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (geteuid() == 0 &&
      (setgroups(0, nullptr) != 0 || setgid(kNobody) != 0 || setuid(kNobody) != 0)) {
    _exit(126);
  }
  const int output = open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND, S_IRUSR | S_IWUSR);
  dup2(input < 0 ? open("/dev/null", O_RDONLY) : input, STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  closefrom(STDERR_FILENO + 1);
  if (chdir(folder.c_str()) == 0) execv(arguments[0], arguments.data());
  _exit(127);
}

bool Succeeds(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status == 0;
}

std::string ReadLog(const fs::path& folder) {
  return (std::ostringstream() << std::ifstream(folder / "log").rdbuf()).str();
}

std::vector<pid_t> ChildrenOf(pid_t parent) {
  std::vector<pid_t> children;
  for (const auto& entry : fs::directory_iterator("/proc")) {
    std::ifstream status(entry.path() / "status");
    for (std::string line; std::getline(status, line);) {
      if (line != "PPid:\t" + std::to_string(parent)) continue;
      children.push_back(std::stoi(entry.path().filename()));
    }
  }
  return children;
}

// Bound but not listening, a socket keeps the port from others while the server is down.
std::pair<int, int> HoldFreePort() {
  const int holder = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int yes = 1;
  setsockopt(holder, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  Require(bind(holder, generic, size) == 0 && getsockname(holder, generic, &size) == 0,
          "there is no free port");
  return {holder, ntohs(address.sin_port)};
}

}  // namespace

bool PrivatePostgres::Installed() { return !ProgramFolder().empty(); }

PrivatePostgres& PrivatePostgres::Shared() {
  static PrivatePostgres shared;
  return shared;
}

PrivatePostgres::PrivatePostgres(Disk disk, const PrivatePostgres* primary) : disk_(disk) {
  Require(Installed(), "initdb was not found; install the package postgresql");
  // Root's own temporary folder may be closed to other users.
  std::string folder = (geteuid() == 0 ? "/tmp" : fs::temp_directory_path()) / "umwelt-pg-XXXXXX";
  Require(mkdtemp(folder.data()) != nullptr, "cannot make " + folder);
  folder_ = folder;
  Require(geteuid() != 0 || chown(folder.c_str(), kNobody, kNobody) == 0, "cannot chown " + folder);

  std::array<int, 2> ends{};
  Require(pipe2(ends.data(), O_CLOEXEC) == 0, "cannot make a pipe");
  cleaner_ = Launch({"/bin/sh", "-c", kCleanerScript, "cleaner", folder}, folder_, ends[0]);
  close(ends[0]);
  cleaner_pipe_ = ends[1];
  try {
    std::tie(port_holder_, port_) = HoldFreePort();
    if (primary == nullptr) {
      MakeData();
    } else {
      Run({ProgramFolder() / "pg_basebackup", "--dbname", primary->Url("postgres"), "-D", "data",
           "--write-recovery-conf", "--checkpoint=fast", "--no-sync"});
    }
    Start();
  } catch (const std::runtime_error&) {
    CleanUp();
    throw;
  }
}

PrivatePostgres::~PrivatePostgres() { CleanUp(); }

std::string PrivatePostgres::NewDatabase() {
  const std::string name = "world" + std::to_string(++databases_);
  Query("CREATE DATABASE " + name);
  return Url(name);
}

void PrivatePostgres::Stop() { StopWith(SIGINT); }
void PrivatePostgres::Crash() { StopWith(SIGQUIT); }

void PrivatePostgres::Kill() {
  if (frozen_.empty()) Freeze();
  for (const pid_t process : std::exchange(frozen_, {})) kill(process, SIGKILL);
  Succeeds(std::exchange(server_, -1));
  // Otherwise the cleaner would signal whichever process has that id by then.
  fs::remove(folder_ / "data/postmaster.pid");
}

void PrivatePostgres::Start() {
  if (server_ > 0) return;
  server_ =
      Launch({ProgramFolder() / "postgres", "-D", "data", "-p", std::to_string(port_),
              "--listen_addresses=127.0.0.1", "--unix_socket_directories=", "--shared_buffers=32MB",
              "--wal_keep_size=64MB", "--dynamic_shared_memory_type=mmap",
              disk_ == Disk::kSynced ? "--fsync=on" : "--fsync=off"},
             folder_);
  AwaitServer();
}

void PrivatePostgres::Restart() {
  Stop();
  Start();
}

void PrivatePostgres::Freeze() {
  // The parent first, so that it starts no more.
  kill(server_, SIGSTOP);
  siginfo_t stopped{};
  waitid(P_PID, server_, &stopped, WSTOPPED);
  frozen_ = ChildrenOf(server_);
  for (const pid_t child : frozen_) kill(child, SIGSTOP);
  frozen_.push_back(server_);
}

void PrivatePostgres::Thaw() {
  for (const pid_t process : std::exchange(frozen_, {})) kill(process, SIGCONT);
}

void PrivatePostgres::WaitForStandbys(bool wait) const {
  Query(std::string("ALTER SYSTEM SET synchronous_standby_names = ") + (wait ? "'*'" : "''"));
  Query("SELECT pg_reload_conf()");
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (wait && Query("SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync'").empty()) {
    Require(std::chrono::steady_clock::now() < deadline, "no standby follows it");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

void PrivatePostgres::Promote() const {
  Require(Query("SELECT pg_promote()") == "t", "it was not promoted:\n" + ReadLog(folder_));
}

std::string PrivatePostgres::AsSecondHostOf(std::string url) const {
  return url.insert(url.rfind('/'), ",127.0.0.1:" + std::to_string(port_));
}

std::string PrivatePostgres::Query(const std::string& sql) const {
  PGconn* connection = PQconnectdb(Url("postgres").c_str());
  PGresult* answer = PQexec(connection, sql.c_str());
  std::string value = PQntuples(answer) > 0 ? PQgetvalue(answer, 0, 0) : "";
  PQclear(answer);
  const std::string error = PQerrorMessage(connection);
  PQfinish(connection);
  Require(error.empty(), error);
  return value;
}

void PrivatePostgres::Run(std::vector<std::string> words) const {
  const bool succeeded = Succeeds(Launch(std::move(words), folder_));
  Require(succeeded, ReadLog(folder_));
}

std::string PrivatePostgres::Url(const std::string& database) const {
  return std::string("postgresql://umwelt:") + kPassword + "@127.0.0.1:" + std::to_string(port_) +
         "/" + database;
}

// initdb takes seconds and a copy does not, so its work is kept for later runs.
void PrivatePostgres::MakeData() const {
  const fs::path initdb = ProgramFolder() / "initdb";
  const fs::path cached = folder_.parent_path() /
                          ("umwelt-pg-pattern-" + std::to_string(geteuid()) + "-" +
                           std::to_string(fs::last_write_time(initdb).time_since_epoch().count()));
  struct stat status{};
  if (lstat(cached.c_str(), &status) == 0 &&
      status.st_uid == (geteuid() == 0 ? kNobody : geteuid())) {
    Run({"/bin/cp", "-a", cached, "data"});
    return;
  }

  std::ofstream(folder_ / "password") << kPassword;
  fs::permissions(folder_ / "password", fs::perms::others_read, fs::perm_options::add);
  Run({initdb, "-D", "data", "--username=umwelt", "--pwfile=password", "--auth=md5", "--no-sync",
       "--encoding=UTF8", "--locale=C", "--wal-segsize=1"});
  Run({"/bin/cp", "-a", "data", "cached"});
  // It fails if another process got there first.
  std::error_code ignored;
  fs::rename(folder_ / "cached", cached, ignored);
}

void PrivatePostgres::AwaitServer() const {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (PQping(Url("postgres").c_str()) != PQPING_OK) {
    siginfo_t ended{};
    waitid(P_PID, server_, &ended, WEXITED | WNOHANG | WNOWAIT);
    Require(ended.si_pid == 0 && std::chrono::steady_clock::now() < deadline,
            "the server did not start:\n" + ReadLog(folder_));
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

void PrivatePostgres::StopWith(int signal) {
  if (server_ <= 0) return;
  Thaw();
  kill(server_, signal);
  Succeeds(std::exchange(server_, -1));
}

void PrivatePostgres::CleanUp() {
  Crash();
  close(port_holder_);
  close(cleaner_pipe_);
  Succeeds(cleaner_);
}

}  // namespace umwelt
