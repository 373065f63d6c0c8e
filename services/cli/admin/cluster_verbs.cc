// The verbs of `umwelt admin` that deal with nodes, shards and the store.
#include <cstdint>
#include <iostream>
#include <memory>
#include <string>

#include <fmt/format.h>
#include <google/protobuf/struct.pb.h>

#include "actors/rules/language/text.h"
#include "services/cli/admin/admin_text.h"
#include "services/cli/admin/admin_verbs.h"
#include "services/cli/serve/live_folder.h"

namespace umwelt::cli {
namespace {

void AddStatusVerb(const AdminVerbs& verbs) {
  verbs.Add("status", "List the nodes and the shards",
            OneCall<v1::StatusResponse>("Status", std::make_shared<v1::StatusRequest>()),
            [](const auto& status) { return TextOf(status); });
}

void AddDrainVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::DrainRequest>();
  CLI::App& verb = verbs.Add(
      "drain", "Move a node's shards to the others, and give it no more",
      OneCall<v1::DrainResponse>("Drain", request), [request](const auto&) {
        return request->node() + (request->cancel() ? " takes shards again.\n" : " is drained.\n");
      });
  AddTextArgument(verb, "NODE", request->mutable_node(), "As `status` names it");
  verb.add_flag_callback(
      "--cancel", [request] { request->set_cancel(true); }, "Let it take shards again");
}

void AddMoveVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::MoveRequest>();
  CLI::App& verb =
      verbs.Add("move", "Move a shard to a node, and keep it there for ten minutes",
                OneCall<v1::MoveResponse>("Move", request), [request](const auto&) {
                  return fmt::format("{} runs on {}.\n", request->shard(), request->node());
                });
  AddTextArgument(verb, "SHARD", request->mutable_shard(), "As `status` names it");
  AddTextArgument(verb, "NODE", request->mutable_node(), "Where it is to run");
}

void AddReloadVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::ReloadRequest>();
  const auto run = [request](const AdminClient& client, bool json) {
    const auto response = client.Call<v1::ReloadResponse>("Reload", *request);
    if (!response.ok()) return response.status();
    std::cout << (json ? JsonOf(*response) + '\n' : TextOfReload(*response, request->dry_run()));
    if (!response->problems().empty())
      throw CLI::RuntimeError(static_cast<int>(ExitCode::kFailure));
    return absl::OkStatus();
  };
  verbs.AddStream("reload", "Check the node's world files again, and run them on every node", run)
      .add_flag_callback(
          "--dry-run", [request] { request->set_dry_run(true); },
          "Tell what would happen, and change nothing");
}

void AddBackupVerb(const AdminVerbs& verbs) {
  const auto file = std::make_shared<std::string>();
  const auto run = [file](const AdminClient& client) -> absl::StatusOr<google::protobuf::Struct> {
    const absl::StatusOr<uint64_t> bytes = client.Backup(*file);
    if (!bytes.ok()) return bytes.status();
    google::protobuf::Struct report;
    (*report.mutable_fields())["file"].set_string_value(IsValidUtf8(*file) ? *file
                                                                           : Sanitize(*file));
    (*report.mutable_fields())["bytes"].set_number_value(static_cast<double>(*bytes));
    return report;
  };
  const auto text = [file](const google::protobuf::Struct& report) {
    return fmt::format("Wrote {} ({:.0f} bytes).\n", *file,
                       report.fields().at("bytes").number_value());
  };
  verbs.Add("backup", "Save a consistent copy of the store, while the world runs", run, text)
      .add_option("FILE", *file, "A file that does not exist yet")
      ->required();
}

}  // namespace

void AddClusterVerbs(const AdminVerbs& verbs) {
  for (auto* add : {AddStatusVerb, AddDrainVerb, AddMoveVerb, AddReloadVerb, AddBackupVerb})
    add(verbs);
}

}  // namespace umwelt::cli
