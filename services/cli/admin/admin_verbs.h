// How a verb is added to `umwelt admin`. An operator's command is a method in admin.proto, a
// handler in cluster/admin/admin_handlers.cc or gateway/admin/account_methods.cc, and a verb in one
// of this folder's *_verbs.cc.
#pragma once

#include <functional>
#include <iostream>
#include <memory>
#include <string>
#include <utility>

#include "services/cli/subcommands.h"
#include "services/client/admin/admin_client.h"
#include "services/system/json.h"

namespace umwelt::cli {

struct AdminFlags;

// What the verbs of `umwelt admin` share.
class AdminVerbs {
 public:
  AdminVerbs(CLI::App& admin, std::shared_ptr<const AdminFlags> flags)
      : admin_(admin), flags_(std::move(flags)) {}

  // Adds a verb that calls `run`, and prints the response as JSON or through `text`.
  template <typename Run, typename Text>
  CLI::App& Add(const char* name, const char* help, const Run& run, const Text& text) const {
    return AddStream(name, help, [run, text](const AdminClient& client, bool json) {
      const auto response = run(client);
      if (response.ok()) std::cout << (json ? JsonOf(*response) + '\n' : text(*response));
      return response.status();
    });
  }

  // Adds a verb whose `run` prints for itself.
  CLI::App& AddStream(const char* name, const char* help,
                      std::function<absl::Status(const AdminClient&, bool json)> run) const;

 private:
  CLI::App& admin_;
  std::shared_ptr<const AdminFlags> flags_;
};

// The `run` of a verb that is one call.
template <typename Response, typename Request>
auto OneCall(const char* method, const std::shared_ptr<Request>& request) {
  return [=](const AdminClient& client) { return client.Call<Response>(method, *request); };
}

// Both refuse text that is not UTF-8, which protobuf cannot send. An argument is required.
CLI::Option* AddTextField(CLI::App& verb, const char* name, std::string* field, const char* help);
inline void AddTextArgument(CLI::App& verb, const char* name, std::string* field,
                            const char* help) {
  AddTextField(verb, name, field, help)->required();
}

// The flag --for.
CLI::Option* AddDurationField(CLI::App& verb,
                              const std::function<void(const uint32_t& seconds)>& set);

void AddClusterVerbs(const AdminVerbs& verbs);
void AddWorldVerbs(const AdminVerbs& verbs);
void AddAccountVerbs(const AdminVerbs& verbs);
void AddAdminTokenVerbs(const AdminVerbs& verbs);

}  // namespace umwelt::cli
