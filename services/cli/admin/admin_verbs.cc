#include "services/cli/admin/admin_verbs.h"

#include <charconv>
#include <map>

#include "actors/rules/language/text.h"

namespace umwelt::cli {
namespace {

// Turns "90s", "15m", "12h" or "7d" into seconds.
std::string ToSeconds(std::string& text) {
  constexpr uint64_t kDay = 86'400;
  static const std::map<std::string_view, uint64_t> units = {
      {"s", 1}, {"m", 60}, {"h", 3600}, {"d", kDay}};
  uint32_t count = 0;
  const char* last = text.data() + text.size();
  const auto unit = units.find({std::from_chars(text.data(), last, count).ptr, last});
  if (count == 0 || unit == units.end() || count * unit->second > 3650 * kDay) {
    return "write a duration such as 90s, 15m, 12h or 7d, of at most 3650d";
  }
  text = std::to_string(count * unit->second);
  return "";
}

}  // namespace

struct AdminFlags {
  Endpoint endpoint = {.address = "127.0.0.1:7701"};
  std::string token;
  bool json = false;
};

CLI::App& AdminVerbs::AddStream(
    const char* name, const char* help,
    std::function<absl::Status(const AdminClient&, bool json)> run) const {
  CLI::App& verb = *admin_.add_subcommand(name, help);
  verb.fallthrough()->footer("The options of `umwelt admin --help` may follow the verb too.");
  OnRun(verb, [flags = flags_, run = std::move(run)] {
    const absl::StatusOr<AdminClient> client = AdminClient::Open(flags->endpoint, flags->token);
    if (!client.ok()) return Fail(client.status());
    const absl::Status status = run(*client, flags->json);
    return status.ok() ? ExitCode::kSuccess : Fail(status);
  });
  return verb;
}

CLI::Option* AddTextField(CLI::App& verb, const char* name, std::string* field, const char* help) {
  return verb.add_option(name, *field, help)->check([](const std::string& text) {
    return IsValidUtf8(text) ? "" : "it is not UTF-8";
  });
}

CLI::Option* AddDurationField(CLI::App& verb,
                              const std::function<void(const uint32_t& seconds)>& set) {
  return verb
      .add_option_function<uint32_t>("--for", set,
                                     "How long, such as 15m, 12h or 7d. Without it, for good")
      ->type_name("DURATION")
      ->transform(CLI::Validator(ToSeconds, ""));
}

void AddAdmin(CLI::App& app) {
  const auto flags = std::make_shared<AdminFlags>();
  CLI::App& admin = *app.add_subcommand("admin", "Operate a running world");
  admin.require_subcommand(1);
  admin.add_option("--server", flags->endpoint.address, "A node's admin address")
      ->envname("UMWELT_ADMIN_SERVER");
  admin.add_option("--admin-token", flags->token,
                   "The node's admin token, unless it is on this machine and made its own");
  admin.add_flag("--tls", flags->endpoint.tls, "Connect with TLS");
  admin.add_option("--tls-ca", flags->endpoint.tls_ca,
                   "Connect with TLS, trusting the authorities in this PEM file");
  admin.add_flag("--json", flags->json, "Print the answer as JSON");
  for (auto* add : {AddClusterVerbs, AddWorldVerbs, AddAccountVerbs, AddAdminTokenVerbs})
    add({admin, flags});
}

}  // namespace umwelt::cli
