// How a verb is added to `umwelt admin`.
#pragma once

#include <functional>
#include <iostream>
#include <memory>
#include <string>
#include <utility>

#include "actors/rules/language/text.h"
#include "services/cli/subcommands.h"
#include "services/client/admin/admin_client.h"
#include "services/system/json.h"

namespace umwelt::cli {

struct AdminFlags {
  Endpoint endpoint = {.address = "127.0.0.1:7701"};
  std::string token;
  bool json = false;
};

// What the verbs of `umwelt admin` share.
class AdminVerbs {
 public:
  AdminVerbs(CLI::App& admin, std::shared_ptr<const AdminFlags> flags)
      : admin_(admin), flags_(std::move(flags)) {}

  // A verb that `run`s, and prints the response as JSON or as the `text` of it.
  template <typename Run, typename Text>
  CLI::App& Add(const char* name, const char* help, const Run& run, const Text& text) const {
    return AddStream(name, help, [run, text](const AdminClient& client, bool json) {
      const auto response = run(client);
      if (response.ok()) std::cout << (json ? JsonOf(*response) + '\n' : text(*response));
      return response.status();
    });
  }

  // A verb that prints as it goes. `run` is told whether to print JSON.
  CLI::App& AddStream(const char* name, const char* help,
                      std::function<absl::Status(const AdminClient&, bool json)> run) const {
    CLI::App& verb = *admin_.add_subcommand(name, help);
    verb.fallthrough()->footer("The options of `umwelt admin --help` may follow the verb too.");
    OnRun(verb, [flags = flags_, run = std::move(run)] {
      const absl::StatusOr<AdminClient> client = AdminClient::Open(flags->endpoint, flags->token);
      if (!client.ok()) return Fail(client.status());
      const absl::Status status = run(*client, flags->json);
      return status.ok() ? Exit::kGood : Fail(status);
    });
    return verb;
  }

 private:
  CLI::App& admin_;
  std::shared_ptr<const AdminFlags> flags_;
};

// The `run` of a verb that is one call.
template <typename Response, typename Request>
auto OneCall(const char* method, const std::shared_ptr<Request>& request) {
  return [=](const AdminClient& client) { return client.Call<Response>(method, *request); };
}

// Protobuf sends no other text.
inline CLI::Validator Utf8Text() {
  return {[](const std::string& text) { return IsValidUtf8(text) ? "" : "it is not UTF-8"; }, ""};
}

inline CLI::Option* AddTextField(CLI::App& verb, const char* name, std::string* field,
                                 const char* help) {
  return verb.add_option(name, *field, help)->check(Utf8Text());
}

void AddModerationVerbs(const AdminVerbs& verbs);

}  // namespace umwelt::cli
