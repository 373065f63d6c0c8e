// A private PostgreSQL server, for tests and drills.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace umwelt {

// The server uses a temporary folder and a free loopback port, and is removed when this process
// ends, even by a crash. For one thread at a time. Failures are thrown as std::runtime_error.
class PrivatePostgres {
 public:
  enum class Disk {
    // Quicker. It still keeps all commits through Stop and Crash.
    kUnsynced,
    // For measurements.
    kSynced,
  };

  // Whether PostgreSQL's server programs are on this machine.
  static bool Installed();
  // One for the whole process, for tests that do not stop it.
  static PrivatePostgres& Shared();

  // Returns once it takes connections.
  explicit PrivatePostgres(Disk disk = Disk::kUnsynced) : PrivatePostgres(disk, nullptr) {}
  // With a `primary`, it is a standby of that.
  PrivatePostgres(Disk disk, const PrivatePostgres* primary);
  PrivatePostgres(const PrivatePostgres&) = delete;
  PrivatePostgres& operator=(const PrivatePostgres&) = delete;
  ~PrivatePostgres();

  // The URL of a new, empty database. It holds kPassword, which the server asks for.
  std::string NewDatabase();
  static constexpr const char* kPassword = "not-to-be-shown";

  void Stop();
  // Ends it with no checkpoint, so that it recovers from its log.
  void Crash();
  // Sends SIGKILL to each of its processes, so that none can send anything more.
  void Kill();
  // On the same port, with the same data.
  void Start();
  void Restart();

  // Stops each of its processes, so that it takes connections and answers none.
  void Freeze();
  void Thaw();

  // Whether a commit is answered only once a standby has it.
  void WaitForStandbys(bool wait) const;
  // Makes a standby a primary. Its old primary is not told.
  void Promote() const;
  // Adds this server, as the second host, to another server's `url`.
  std::string AsSecondHostOf(std::string url) const;

  int port() const { return port_; }

 private:
  std::string Url(const std::string& database) const;
  // Returns the first value of the result, if there is one.
  std::string Query(const std::string& sql) const;
  void Run(std::vector<std::string> words) const;
  void MakeData() const;
  void AwaitServer() const;
  void StopWith(int signal);
  void CleanUp();

  Disk disk_;
  std::filesystem::path folder_;
  int port_ = 0;
  int port_holder_ = -1;
  int databases_ = 0;
  pid_t server_ = -1;
  std::vector<pid_t> frozen_;
  // A shell that waits for this pipe to close, then ends the server and removes the folder.
  int cleaner_pipe_ = -1;
  pid_t cleaner_ = -1;
};

}  // namespace umwelt
