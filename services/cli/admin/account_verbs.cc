// The verbs of `umwelt admin` that deal with one player's account.
#include <unistd.h>

#include <charconv>
#include <cstdint>
#include <iostream>
#include <map>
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
  AddTextArgument(verb, "NAME", name, "The player");
}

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

void AddSanctionVerb(const AdminVerbs& verbs, const char* name, const char* method,
                     const char* help) {
  const auto request = std::make_shared<v1::SanctionRequest>();
  CLI::App& verb =
      verbs.Add(name, help, OneCall<v1::AccountResponse>(method, request), AccountText);
  AddPlayerField(verb, request->mutable_name());
  auto* reason =
      AddTextField(verb, "--reason", request->mutable_reason(), "What the player is told");
  auto* duration = verb.add_option_function<uint32_t>(
                           "--for", [request](uint32_t seconds) { request->set_seconds(seconds); },
                           "How long, such as 15m, 12h or 7d. Without it, for good")
                       ->type_name("DURATION")
                       ->transform(CLI::Validator(ToSeconds, ""));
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
      verbs.Add("kick", "Close a player's stream", OneCall<v1::KickResponse>("Kick", request),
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
  CLI::App& verb = verbs.Add("account", "Show whether a player is banned or muted",
                             OneCall<v1::AccountResponse>("Account", request), AccountText);
  AddPlayerField(verb, request->mutable_name());
}

void AddDeleteAccountVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::DeleteAccountRequest>();
  CLI::App& verb = verbs.Add(
      "delete-account", "Delete an account, its character and all that it holds, for good",
      OneCall<v1::DeleteAccountResponse>("DeleteAccount", request),
      [request](const auto&) { return fmt::format("Deleted {}.\n", request->name()); });
  AddPlayerField(verb, request->mutable_name());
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
}

}  // namespace umwelt::cli
