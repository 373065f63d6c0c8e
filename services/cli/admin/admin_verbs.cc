#include "services/cli/admin/admin_verbs.h"

#include "actors/rules/language/text.h"

namespace umwelt::cli {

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
  for (auto* add : {AddClusterVerbs, AddWorldVerbs, AddAccountVerbs}) add({admin, flags});
}

}  // namespace umwelt::cli
