// The verbs of `umwelt admin` that deal with admin tokens that have a scope.
#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/cli/admin/admin_verbs.h"

namespace umwelt::cli {
namespace {

std::string AdminTokensText(const v1::ListAdminTokensResponse& response) {
  if (response.tokens().empty()) return "There are no admin tokens with a scope.\n";
  size_t width = std::string_view("NAME").size();
  for (const v1::AdminTokenInfo& token : response.tokens())
    width = std::max(width, token.name().size());
  const auto date = [](int64_t ms) {
    return ms == 0 ? "never" : fmt::format("{:%Y-%m-%d %H:%M}", fmt::gmtime(ms / 1000));
  };
  const auto line = [width](const auto& name, const auto& created, const auto& expires,
                            const auto& scope) {
    return fmt::format("{:{}}  {:16}  {:16}  {}\n", name, width, created, expires, scope);
  };
  std::string text = line("NAME", "CREATED (UTC)", "EXPIRES", "SCOPE");
  for (const v1::AdminTokenInfo& token : response.tokens()) {
    text += line(token.name(), date(token.created_ms()), date(token.expires_ms()),
                 fmt::to_string(fmt::join(token.scope(), ",")));
  }
  return text;
}

void AddCreateAdminTokenVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::CreateAdminTokenRequest>();
  CLI::App& verb =
      verbs.Add("create-admin-token", "Print a new admin token that can make only some calls",
                OneCall<v1::CreateAdminTokenResponse>("CreateAdminToken", request),
                [](const auto& created) { return created.token() + '\n'; });
  AddTextArgument(verb, "NAME", request->mutable_name(), "Who is to hold it");
  const auto allow = [request](const std::vector<std::string>& scope) {
    for (const std::string& entry : scope) request->add_scope(Sanitize(entry));
  };
  verb.add_option_function<std::vector<std::string>>(
          "--scope", allow,
          "The methods of admin.proto that it may call, such as IssueToken,Send:grant, or "
          "Drive to play creatures")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->required();
  AddDurationField(verb, [request](uint32_t seconds) { request->set_lifetime_seconds(seconds); });
}

void AddRevokeAdminTokenVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::RevokeAdminTokenRequest>();
  CLI::App& verb =
      verbs.Add("revoke-admin-token", "Delete an admin token that has a scope",
                OneCall<v1::RevokeAdminTokenResponse>("RevokeAdminToken", request),
                [request](const auto&) { return fmt::format("Revoked {}.\n", request->name()); });
  AddTextArgument(verb, "NAME", request->mutable_name(), "As `admin-tokens` lists it");
}

}  // namespace

void AddAdminTokenVerbs(const AdminVerbs& verbs) {
  AddCreateAdminTokenVerb(verbs);
  verbs.Add("admin-tokens", "List the admin tokens that have a scope",
            OneCall<v1::ListAdminTokensResponse>("ListAdminTokens",
                                                 std::make_shared<v1::ListAdminTokensRequest>()),
            AdminTokensText);
  AddRevokeAdminTokenVerb(verbs);
}

}  // namespace umwelt::cli
