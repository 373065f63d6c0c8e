#include "loadtest/drills/health_check.h"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "loadtest/harness/files.h"
#include "loadtest/harness/node/node_process.h"
#include "loadtest/harness/node/require.h"

namespace umwelt::load {
namespace {

using std::chrono::milliseconds;

// The number after `name`. A time in seconds is converted to milliseconds.
int SettingIn(const std::string& config, const std::string& name) {
  const size_t found = config.find(' ' + name + ' ', config.find("\ndefaults\n"));
  Require(found != std::string::npos, "deploy/haproxy.cfg does not set " + name);
  const std::string value = config.substr(found + name.size() + 2);
  size_t digits = 0;
  const int number = std::stoi(value, &digits);
  return value[digits] == 's' ? 1000 * number : number;
}

struct CheckSettings {
  std::string config = ReadWholeFile(SourcePath("deploy/haproxy.cfg"));
  milliseconds timeout{SettingIn(config, "timeout check")};
  milliseconds interval{SettingIn(config, "inter")};
  // While the answers differ from the verdict.
  milliseconds fast_interval{SettingIn(config, "fastinter")};
  int rise = SettingIn(config, "rise");
  int fall = SettingIn(config, "fall");
};

void Poll(const std::stop_token& stop, const CheckSettings& settings, const std::string& address,
          const std::function<void(bool)>& changed) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any stopped;
  bool up = false;
  for (int contrary = 0; !stop.stop_requested();) {
    const bool ready = HttpGet(address, "/readyz", settings.timeout).status == 200;
    contrary = ready == up ? 0 : contrary + 1;
    if (contrary == (up ? settings.fall : settings.rise)) {
      contrary = 0;
      up = ready;
      changed(up);
    }
    stopped.wait_for(lock, stop, contrary > 0 ? settings.fast_interval : settings.interval,
                     [] { return false; });
  }
}

}  // namespace

HealthCheck::HealthCheck(std::string http_address, std::function<void(bool)> changed)
    : thread_(Poll, CheckSettings(), std::move(http_address), std::move(changed)) {}

}  // namespace umwelt::load
