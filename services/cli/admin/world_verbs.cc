#include <cmath>
#include <cstdint>
#include <iostream>
#include <memory>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <google/protobuf/struct.pb.h>

#include "actors/rules/core/limits.h"
#include "actors/rules/language/text.h"
#include "services/cli/admin/admin_text.h"
#include "services/cli/admin/admin_verbs.h"
#include "services/cli/admin/mind_text.h"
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
  AddTextField(verb, "NODE", request->mutable_node(), "As `status` names it")->required();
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
  AddTextField(verb, "SHARD", request->mutable_shard(), "As `status` names it")->required();
  AddTextField(verb, "NODE", request->mutable_node(), "Where it is to run")->required();
}

void AddReloadVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::ReloadRequest>();
  const auto run = [request](const AdminClient& client, bool json) {
    const auto response = client.Call<v1::ReloadResponse>("Reload", *request);
    if (!response.ok()) return response.status();
    std::cout << (json ? JsonOf(*response) + '\n' : TextOfReload(*response, request->dry_run()));
    if (!response->problems().empty()) throw CLI::RuntimeError(static_cast<int>(Exit::kFailure));
    return absl::OkStatus();
  };
  verbs.AddStream("reload", "Check the node's world files again, and run them on every node", run)
      .add_flag_callback(
          "--dry-run", [request] { request->set_dry_run(true); },
          "Tell what would happen, and change nothing");
}

void AddInspectVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::InspectRequest>();
  CLI::App& verb = verbs.Add(
      "inspect", "Show what a Place or an entity truly holds, and what it perceives and thinks",
      OneCall<v1::InspectResponse>("Inspect", request), [request](const auto& inspection) {
        const bool unmatched = !request->about().empty() && inspection.explanations().empty();
        return TextOf(inspection) +
               (unmatched ? "\nNo stimulus that reaches it is from that, or in that medium.\n"
                          : "");
      });
  AddTextField(verb, "SUBJECT", request->mutable_subject(),
               "A Place's key, an entity's id or a player's name")
      ->required();
  AddTextField(verb, "--about", request->mutable_about(),
               "Explain only this id, kind, name or medium");
}

void AddTraceVerb(const AdminVerbs& verbs) {
  struct Flags {
    v1::TraceRequest filter;
    bool misunderstood = false;
    uint32_t seconds = 0;
  };
  const auto flags = std::make_shared<Flags>();
  CLI::App& verb = verbs.AddStream(
      "trace", "Follow what creatures make of dialog, a line for each that hears",
      [flags](const AdminClient& client, bool json) {
        flags->filter.set_only_misunderstood(flags->misunderstood);
        return client.Trace(flags->filter, std::chrono::seconds(flags->seconds),
                            [&](const v1::TraceResponse& news) {
                              if (news.dropped() > 0)
                                std::cerr << fmt::format("umwelt: fell behind, and missed {}\n",
                                                         news.dropped());
                              for (const v1::DialogTrace& trace : news.traces())
                                std::cout << (json ? JsonOf(trace) + '\n' : TextOf(trace));
                              std::cout.flush();
                            });
      });
  AddTextField(verb, "--place", flags->filter.mutable_place(), "Only what is heard in this Place");
  AddTextField(verb, "--topic", flags->filter.mutable_topic(), "Only what is about this");
  verb.add_flag("--misunderstood", flags->misunderstood,
                "Only what is not understood as it was meant");
  verb.add_option("--seconds", flags->seconds, "How long to follow it. 0 is until interrupted");
}

void AddEmitVerb(const AdminVerbs& verbs) {
  struct Flags {
    v1::EmitRequest request;
    bool everywhere = false;
    bool remove = false;
    double intensity = 1;
    double seconds = 0;
  };
  const auto flags = std::make_shared<Flags>();
  const auto run = [flags](const AdminClient& client) {
    v1::EmitRequest request = flags->request;
    const int64_t ms = std::llround(std::ceil(flags->seconds * 1000));
    if (request.influence().empty()) {
      request.mutable_signal()->set_intensity(flags->intensity);
      request.mutable_signal()->set_lasts_ms(ms);
    } else {
      request.clear_signal();
      request.set_influence_ms(flags->remove ? -1 : ms);
    }
    return client.Call<v1::EmitResponse>("Emit", request);
  };
  CLI::App& verb =
      verbs.Add("emit", "Send a stimulus into the world, or lay an influence on an entity", run,
                [](const auto&) { return "Done.\n"; });
  v1::Signal& signal = *flags->request.mutable_signal();
  signal.set_medium("sound");
  CLI::App& where = *verb.add_option_group("Where")->require_option(1);
  AddTextField(where, "WHERE", flags->request.mutable_where(),
               "A Place's key, to come from all around, or the entity's id or player's name that "
               "it seems to come from");
  where.add_flag("--everywhere", flags->everywhere, "In every Place");
  auto* influence = AddTextField(verb, "--influence", flags->request.mutable_influence(),
                                 "Lay this on the entity, such as an illusion");
  verb.add_flag("--remove", flags->remove, "Take the influence away")->needs(influence);
  verb.add_option("--seconds", flags->seconds,
                  "How long it lasts. 0 is an instant, or for an influence for good")
      ->check(CLI::Range(0.0, 3e8));
  for (CLI::Option* option :
       {AddTextField(verb, "--medium", signal.mutable_medium(), "Of the stimulus"),
        verb.add_option("--intensity", flags->intensity, "1 is normal"),
        AddTextField(verb, "--what", signal.mutable_what(), "Completes \"You hear ...\""),
        AddTextField(verb, "--say", signal.mutable_words(), "Speech"),
        AddTextField(verb, "--colour", signal.mutable_colour(), "Of light")}) {
    option->excludes(influence);
  }
}

void AddSpawnVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::SpawnRequest>();
  CLI::App& verb = verbs.Add(
      "spawn", "Make entities, and print their ids", OneCall<v1::SpawnResponse>("Spawn", request),
      [](const auto& spawned) { return fmt::format("{}\n", fmt::join(spawned.ids(), "\n")); });
  AddTextField(verb, "KIND", request->mutable_kind(), "What to make")->required();
  AddTextField(verb, "INTO", request->mutable_into(),
               "A Place's key, a container's or a creature's id, or a player's name")
      ->required();
  verb.add_option_function<uint32_t>(
          "--count", [request](uint32_t count) { request->set_count(count); }, "How many")
      ->check(CLI::Range(1U, kMaxSpawnCount))
      ->default_str("1");
}

void AddTokenVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::IssueTokenRequest>();
  CLI::App& verb = verbs.Add("token", "Print a token to play with, making the account if it is new",
                             OneCall<v1::IssueTokenResponse>("IssueToken", request),
                             [](const auto& issued) { return issued.token() + '\n'; });
  AddTextField(verb, "NAME", request->mutable_name(), "The player")->required();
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
  AddTextField(verb, "NAME", request->mutable_name(), "The player")->required();
  AddTextField(verb, "--reason", request->mutable_reason(), "What the player is told");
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
  for (auto* add :
       {AddStatusVerb, AddDrainVerb, AddMoveVerb, AddReloadVerb, AddInspectVerb, AddSpawnVerb,
        AddTraceVerb, AddEmitVerb, AddTokenVerb, AddKickVerb, AddBackupVerb}) {
    add({admin, flags});
  }
  AddModerationVerbs({admin, flags});
}

}  // namespace umwelt::cli
