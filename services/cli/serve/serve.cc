#include <sys/resource.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>

#include <fmt/format.h>
#include <systemd/sd-daemon.h>

#include "actors/rules/language/text.h"
#include "services/cli/serve/identity_flags.h"
#include "services/cli/serve/server.h"
#include "services/cli/subcommands.h"
#include "services/cli/world_folder.h"
#include "services/logging/log.h"
#include "services/logging/queued_writer.h"
#include "services/rpc/library_logs.h"
#include "services/system/json.h"
#include "services/system/state_folder.h"

namespace umwelt::cli {
namespace {

// Only if --listen is left alone, so that several nodes start on one host with no further flag.
const Address kDefaultWebListen = {"127.0.0.1", 7704};

struct ServeFlags {
  std::string world;
  ServerOptions server;
  log::Level log_level = log::Level::kInfo;
  log::Format log_format = log::Format::kLogfmt;
  bool json = false;
  bool watch = false;
};

// `Target` is an Address, or an optional one.
template <typename Target>
void AddAddress(CLI::App& command, const char* name, Target& address, const char* help) {
  const auto set = [&address, name](const std::string& text) {
    const absl::StatusOr<Address> parsed = ParseAddress(text);
    if (!parsed.ok()) throw CLI::ValidationError(name, std::string(parsed.status().message()));
    address = *parsed;
  };
  const std::optional<Address> preset = address;
  command.add_option_function<std::string>(name, set, help)
      ->type_name("HOST:PORT")
      ->default_str(preset ? preset->ToString() : "");
}

// A whole number of `Unit`s.
template <typename Unit>
void AddDuration(CLI::App& command, const char* name, Millis& duration, int64_t least, int64_t most,
                 const char* help) {
  command.add_option_function<int64_t>(
             name, [&duration](int64_t n) { duration = Unit(n); }, help)
      ->check(CLI::Range(least, most))
      ->default_str(std::to_string(std::chrono::duration_cast<Unit>(duration).count()));
}

template <typename Value>
void AddChoice(CLI::App& command, const char* name, Value& value,
               const std::map<std::string, Value>& choices, const char* help) {
  const auto set = [&value, choices](const std::string& word) { value = choices.at(word); };
  CLI::Option* option = command.add_option_function<std::string>(name, set, help);
  option->check(CLI::IsMember(choices));
  for (const auto& [word, choice] : choices) {
    if (choice == value) option->default_str(word);
  }
}

// Sets `folder` to the sample world that was installed with this binary. An empty `store` becomes
// one in the user's state folder, so that the game continues wherever it is next started from.
absl::Status ChooseSampleWorld(std::string& folder, std::string& store) {
  std::error_code error;
  const std::filesystem::path binary = std::filesystem::read_symlink("/proc/self/exe", error);
  folder = (binary.parent_path() / UMWELT_SAMPLE_WORLD).lexically_normal();
  if (!std::filesystem::is_directory(folder, error)) {
    return absl::NotFoundError(fmt::format(
        "the sample world is not installed in {}; name a world's folder: umwelt serve WORLD",
        folder));
  }
  const std::optional<std::filesystem::path> state = StateFolder();
  if (!store.empty() || !state) return absl::OkStatus();
  std::filesystem::create_directories(*state, error);
  if (error) {
    return absl::UnavailableError(
        fmt::format("cannot make {} for the store: {}; name a file with --store", state->string(),
                    error.message()));
  }
  store = *state / "sample.db";
  return absl::OkStatus();
}

// Each connection takes a descriptor, and the usual soft limit is 1,024.
void AllowAllDescriptors() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// A browser on this machine cannot open the address that stands for all of its addresses.
std::string UrlOf(const char* scheme, const std::string& listen) {
  Address address = ParseAddress(listen).value();
  if (address.host == "0.0.0.0" || address.host == "::") address.host = "localhost";
  return fmt::format("{}://{}/", scheme, address.ToString());
}

std::string HowToConnect(const std::string& world, const v1::ServeReport& report, bool tls) {
  std::error_code unknown;
  const std::string self = std::filesystem::read_symlink("/proc/self/exe", unknown);
  const std::string near = std::filesystem::proximate(self, unknown);
  std::string binary = near.starts_with("..") || near.find('/') == std::string::npos ? self : near;
  if (binary.find(' ') != std::string::npos) binary = fmt::format("'{}'", binary);
  const std::string token = report.admin_token_file().empty()
                                ? "the admin token"
                                : "the token in " + report.admin_token_file();
  const char* scheme = tls ? "https" : "http";
  const std::string browser = report.web_listen().empty()
                                  ? "In"
                                  : fmt::format("Play it in a browser:\n\n  {}\n\nOr in",
                                                UrlOf(scheme, report.web_listen()));
  return fmt::format(R"(
{0} is running. {7} another terminal:

  {1} play --server {2}{5} --name Ann
  {1} admin --server {3}{5} status

The observatory is at {4}, and metrics are at /metrics there.
Sign in to it with {6}.
Ctrl-C saves everything and stops.

)",
                     world, binary, report.listen(), report.admin_listen(),
                     UrlOf(scheme, report.http_listen()), tls ? " --tls" : "", token, browser);
}

// A collector of JSON logs may drop a line that is not JSON, and this line matters most.
ExitCode FailToServe(const absl::Status& status, log::Format format) {
  const std::string cause(status.message());
  if (format == log::Format::kJson) {
    log::Error("failed", {{"cause", cause}});
  } else {
    log::WriteText(fmt::format("umwelt: {}\n", cause));
  }
  return ExitCode::kFailure;
}

ExitCode RunServe(ServeFlags flags) {
  log::Configure(flags.log_level, flags.log_format);
  if (flags.world.empty()) {
    const absl::Status found = ChooseSampleWorld(flags.world, flags.server.store);
    if (!found.ok()) return FailToServe(found, flags.log_format);
  }
  flags.server.source = {flags.world, Fingerprint(flags.world)};
  absl::StatusOr<v1::World> world = LoadValidWorld(flags.world);
  if (!world.ok()) return FailToServe(world.status(), flags.log_format);
  if (flags.server.store.empty()) {
    flags.server.store = std::filesystem::canonical(flags.world).filename().string() + ".db";
  }
  std::random_device entropy;
  flags.server.runtime.seed = Mix(entropy(), entropy());
  AllowAllDescriptors();

  // From here on, output that nobody reads must not block the server.
  const log::BackgroundWriter logs;
  QueuedWriter out(DescriptorSink(STDOUT_FILENO));
  RouteLibraryLogs();
  if (flags.watch) {
    flags.server.source.watcher = [&out, json = flags.json](const std::string& text) {
      if (!json) out.Write(text);
    };
  }
  const auto ready = [&flags, &out, name = world->name()](const v1::ServeReport& report) {
    // So that `systemctl start` returns once the ports are open. Without systemd it does nothing.
    if (const int result = sd_notify(0, "READY=1"); result < 0)
      log::Warning("systemd not notified", {{"cause", std::string(std::strerror(-result))}});
    log::Flush();
    out.Write(flags.json ? JsonOf(report) + '\n'
                         : HowToConnect(name, report, !flags.server.gateway.tls_cert.empty()));
  };
  const absl::Status status = RunServer(*std::move(world), flags.server, ready);
  return status.ok() ? ExitCode::kSuccess : FailToServe(status, flags.log_format);
}

void AddPortFlags(CLI::App& command, ServeFlags& flags) {
  GatewayOptions& gateway = flags.server.gateway;
  AddAddress(command, "--listen", gateway.listen, "For players. Port 0 picks a free one");
  AddAddress(command, "--web-listen", gateway.web_listen,
             "For browsers and WebSockets. 127.0.0.1:7704, or none if --listen is given");
  command
      .add_option("--web-origin", gateway.web_origins,
                  "Other sites whose pages may use that port, as https://example.com, or *")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->default_str("");
  AddAddress(command, "--admin-listen", gateway.admin_listen, "For operators");
  AddAddress(command, "--peer-listen", flags.server.peer.listen,
             "For other nodes. A lone node has none");
  AddAddress(command, "--http-listen", flags.server.http_listen,
             "For the observatory, /metrics, /healthz and /readyz");
  auto* certificate = command.add_option("--tls-cert", gateway.tls_cert, "PEM file, for all ports");
  command.add_option("--tls-key", gateway.tls_key, "PEM file")->needs(certificate);
  certificate->needs("--tls-key");
  command.add_option("--admin-token", gateway.admin_token,
                     "The secret for admin calls. A lone node makes one if there is none");
  command
      .add_option("--trusted-proxy", gateway.trusted_proxies,
                  "Addresses or CIDR ranges whose x-forwarded-for is believed")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->default_str("");
}

void AddClusterFlags(CLI::App& command, peer::Options& peer) {
  const auto is_plain = [](const std::string& name) {
    return name == Sanitize(name) ? "" : "it is not plain text";
  };
  command
      .add_option("--node-name", peer.name,
                  "For operators. By default the host's name, and in a cluster the peer port")
      ->check(CLI::Validator(is_plain, ""));
  command.add_option("--cluster-secret", peer.secret,
                     "What the nodes of a cluster know each other by");
  AddAddress(command, "--peer-advertise", peer.advertise,
             "Where other nodes reach the peer port. By default where it is bound, or this host");
  command.add_option("--peer-tls-ca", peer.tls_ca, "PEM file: who vouches for other nodes")
      ->needs("--tls-cert");
  command
      .add_option("--peer-tls-name", peer.tls_name,
                  "What other nodes' certificates name, if not their addresses")
      ->needs("--tls-cert");
}

void AddTuningFlags(CLI::App& command, GatewayOptions& gateway, RuntimeOptions& runtime) {
  using std::chrono::seconds;
  constexpr int64_t kYearSeconds = 31'536'000;
  AddDuration<Millis>(command, "--flush-ms", runtime.timing.flush_interval, 0, 10'000,
                      "The least time between two batches from a Place");
  AddDuration<seconds>(command, "--linger-seconds", runtime.timing.linger, 1, kYearSeconds,
                       "How long a character stays once its stream is gone");
  AddDuration<seconds>(command, "--token-seconds", gateway.token_lifetime, 1, kYearSeconds,
                       "How long a login's token lasts");
  command.add_option("--max-connections", gateway.max_connections, "Players on this node")
      ->check(CLI::Range(1, 10'000'000));
  command.add_option("--commands-per-second", gateway.commands_per_second, "For each player")
      ->check(CLI::Range(1, 100'000));
  command.add_option("--threads", runtime.threads, "For actors. 0 is one for each core")
      ->check(CLI::Range(0, 1024));
  AddChoice(command, "--scheduler", runtime.scheduler,
            {{"local", RuntimeOptions::Scheduler::kLocal},
             {"sharing", RuntimeOptions::Scheduler::kSharing},
             {"stealing", RuntimeOptions::Scheduler::kStealing}},
            "Local keeps a Place's turn on one thread. The others are CAF's, and dearer");
}

}  // namespace

void AddServe(CLI::App& app) {
  const auto flags = std::make_shared<ServeFlags>();
  CLI::App& command = *app.add_subcommand("serve", "Run a node");
  command.add_option("WORLD", flags->world, "The world's folder. By default, the sample world")
      ->envname("UMWELT_WORLD");
  command.add_option("--dialog-trace", flags->server.dialog_trace,
                     "Append what this node's creatures make of dialog to a file, as JSON Lines");
  command.add_option("--store", flags->server.store,
                     "An SQLite file, or postgresql://.. for a cluster. By default, the folder's "
                     "name with .db, in this folder; with no WORLD, in ~/.local/state/umwelt");
  AddIdentityFlags(command, flags->server.gateway);
  command.add_flag("--watch", flags->watch, "Reload the world whenever its files are saved");
  AddPortFlags(command, *flags);
  AddClusterFlags(command, flags->server.peer);
  AddTuningFlags(command, flags->server.gateway, flags->server.runtime);
  using enum log::Level;
  AddChoice(command, "--log-level", flags->log_level,
            {{"debug", kDebug}, {"info", kInfo}, {"warning", kWarning}, {"error", kError}},
            "The least that is logged");
  AddChoice(command, "--log-format", flags->log_format,
            {{"logfmt", log::Format::kLogfmt}, {"json", log::Format::kJson}}, "On standard error");
  command.add_flag("--json", flags->json, "Print the addresses as JSON once ready");
  OnRun(command, [flags, &command] {
    std::optional<Address>& web = flags->server.gateway.web_listen;
    if (!web && command.count("--listen") == 0) web = kDefaultWebListen;
    return RunServe(*flags);
  });
}

}  // namespace umwelt::cli
