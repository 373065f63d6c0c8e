// The `umwelt` program: the services' subcommands, and the load tool's.
#include <csignal>
#include <cstdlib>
#include <exception>
#include <iostream>

#include <absl/synchronization/mutex.h>

#include "loadtest/cli/load.h"
#include "services/cli/command_line.h"

namespace umwelt::cli {
namespace {

int Main(int argc, char** argv) {
  return RunCommandLine(
      argc, argv,
      {AddNew, AddServe, AddPlay, AddCheck, AddTest, AddLibrary, AddImport, AddGenerate,
       AddSimulate, AddAdmin, AddAudit, AddRepair, AddCopy, AddLoad});
}

}  // namespace
}  // namespace umwelt::cli

// jemalloc reads this. Without a thread of its own, it returns memory only as more is asked for.
extern "C" {
const char* malloc_conf = "background_thread:true,max_background_threads:1";
}

int main(int argc, char** argv) {
  // Debian builds Abseil with its deadlock detector on, which triples the cost of gRPC's locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  // A file that may not grow is an error to report, not a reason to die.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return umwelt::cli::Main(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "umwelt: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
