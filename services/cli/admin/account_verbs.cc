// The verbs of `umwelt admin` that deal with one player's account.
#include <unistd.h>

#include <cstdint>
#include <iostream>
#include <memory>
#include <string>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/cli/admin/admin_text.h"
#include "services/cli/admin/admin_verbs.h"
#include "services/client/terminal/console.h"

namespace umwelt::cli {
namespace {

std::string AccountText(const v1::AccountResponse& account) { return TextOf(account); }

void AddPlayerField(CLI::App& verb, std::string* name) {
  AddTextArgument(verb, "NAME", name, "Any of the player's characters");
}

void AddSanctionVerb(const AdminVerbs& verbs, const char* name, const char* method,
                     const char* help) {
  const auto request = std::make_shared<v1::SanctionRequest>();
  CLI::App& verb =
      verbs.Add(name, help, OneCall<v1::AccountResponse>(method, request), AccountText);
  AddPlayerField(verb, request->mutable_name());
  auto* reason =
      AddTextField(verb, "--reason", request->mutable_reason(), "What the player is told");
  auto* duration =
      AddDurationField(verb, [request](uint32_t seconds) { request->set_seconds(seconds); });
  verb.add_flag_callback(
          "--lift", [request] { request->set_lift(true); }, "End it now")
      ->excludes(reason, duration);
}

// The password has no flag, because every user of a machine can read a process's arguments.
absl::StatusOr<std::string> ReadNewPassword(const std::string& name) {
  if (isatty(STDIN_FILENO) == 0) {
    std::string line;
    if (!std::getline(std::cin, line)) {
      return absl::InvalidArgumentError("give the new password as a line of standard input");
    }
    if (line.ends_with('\r')) line.pop_back();
    return line;
  }
  absl::StatusOr<std::string> first =
      AskSecret(fmt::format("New password for {}: ", Sanitize(name)));
  if (!first.ok()) return first;
  absl::StatusOr<std::string> second = AskSecret("Type it again: ");
  if (!second.ok() || *second == *first) return second;
  return absl::InvalidArgumentError("the two passwords differ");
}

void AddTokenVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::IssueTokenRequest>();
  CLI::App& verb = verbs.Add("token", "Print a token to play with, making the account if it is new",
                             OneCall<v1::IssueTokenResponse>("IssueToken", request),
                             [](const auto& issued) { return issued.token() + '\n'; });
  AddPlayerField(verb, request->mutable_name());
  AddTextField(verb, "--kind", request->mutable_kind(), "A new character's playable kind");
  AddTextField(verb, "--place", request->mutable_place(), "Where a new character starts");
  verb.add_option_function<uint32_t>(
          "--lifetime-seconds",
          [request](uint32_t seconds) { request->set_lifetime_seconds(seconds); },
          "How long it lasts, if not the node's default")
      ->check(CLI::Range(1U, UINT32_MAX));
}

void AddKickVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::KickRequest>();
  CLI::App& verb =
      verbs.Add("kick", "Close a player's streams", OneCall<v1::KickResponse>("Kick", request),
                [request](const auto&) { return fmt::format("Kicked {}.\n", request->name()); });
  AddPlayerField(verb, request->mutable_name());
  AddTextField(verb, "--reason", request->mutable_reason(), "What the player is told");
}

void AddPasswordVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::SetPasswordRequest>();
  const auto run = [request](const AdminClient& client) -> absl::StatusOr<v1::AccountResponse> {
    const absl::StatusOr<std::string> password = ReadNewPassword(request->name());
    if (!password.ok()) return password.status();
    if (!IsValidUtf8(*password)) return absl::InvalidArgumentError("the password must be UTF-8");
    request->set_password(*password);
    return client.Call<v1::AccountResponse>("SetPassword", *request);
  };
  const auto text = [](const v1::AccountResponse& account) {
    return account.name() + " has the new password, and must log in again.\n";
  };
  CLI::App& verb = verbs.Add(
      "password", "Set a player's password, typed or piped in, and revoke their tokens", run, text);
  AddPlayerField(verb, request->mutable_name());
}

void AddAccountVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::AccountRequest>();
  CLI::App& verb = verbs.Add("account", "Show a player's characters, logins, ban and mute",
                             OneCall<v1::AccountResponse>("Account", request), AccountText);
  AddPlayerField(verb, request->mutable_name());
}

void AddDeleteAccountVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::DeleteAccountRequest>();
  CLI::App& verb = verbs.Add(
      "delete-account", "Delete an account, its characters and all that they hold, for good",
      OneCall<v1::DeleteAccountResponse>("DeleteAccount", request),
      [request](const auto&) { return fmt::format("Deleted {}.\n", request->name()); });
  AddPlayerField(verb, request->mutable_name());
  verb.add_flag_callback(
      "--only-character", [request] { request->set_only_character(true); },
      "Delete only this character, and leave the account its others");
}

void AddExportVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::AccountRequest>();
  // It is JSON either way.
  const auto run = [request](const AdminClient& client, bool /*json*/) {
    const auto exported = client.Call<v1::ExportResponse>("Export", *request);
    if (exported.ok()) std::cout << exported->json() << '\n';
    return exported.status();
  };
  AddPlayerField(verbs.AddStream("export", "Print all that is a player's own, as JSON", run),
                 request->mutable_name());
}

}  // namespace

void AddAccountVerbs(const AdminVerbs& verbs) {
  AddTokenVerb(verbs);
  AddKickVerb(verbs);
  AddAccountVerb(verbs);
  AddSanctionVerb(verbs, "ban", "Ban", "Put a player out, and keep them out");
  AddSanctionVerb(verbs, "mute", "Mute", "Refuse all that a player tries to say");
  AddPasswordVerb(verbs);
  AddDeleteAccountVerb(verbs);
  AddExportVerb(verbs);
}

}  // namespace umwelt::cli
