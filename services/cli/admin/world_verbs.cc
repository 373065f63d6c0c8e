// The verbs of `umwelt admin` that look into the world, or change what is in it.
#include <chrono>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <memory>

#include <fmt/format.h>

#include "actors/rules/bulk/counts.h"
#include "actors/rules/core/limits.h"
#include "services/cli/admin/admin_text.h"
#include "services/cli/admin/admin_verbs.h"
#include "services/cli/admin/mind_text.h"
#include "services/system/data_json.h"

namespace umwelt::cli {
namespace {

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
  AddTextArgument(verb, "SUBJECT", request->mutable_subject(),
                  "A Place's key, an entity's id or a player's name");
  AddTextField(verb, "--about", request->mutable_about(),
               "Explain only this id, kind, name or medium");
}

void AddWhyVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::WhyRequest>();
  CLI::App& verb = verbs.Add(
      "why", "Show what a creature has lately done, believed or died of, and what led to it",
      OneCall<v1::WhyResponse>("Why", request), [](const auto& why) { return TextOf(why); });
  AddTextArgument(verb, "SUBJECT", request->mutable_subject(),
                  "An entity's id, alive or dead, a player's name, a Place's key or an entry's id");
  verb.add_option_function<uint32_t>(
          "--latest", [request](uint32_t latest) { request->set_latest(latest); },
          "How many entries to explain")
      ->check(CLI::Range(1U, 100U))
      ->default_str("10");
}

void AddTraceVerb(const AdminVerbs& verbs) {
  struct Flags {
    v1::TraceRequest filter;
    bool misunderstood = false;
    uint32_t seconds = 0;
  };
  const auto flags = std::make_shared<Flags>();
  const auto run = [flags](const AdminClient& client, bool json) {
    const auto print = [json](const v1::TraceResponse& batch) {
      if (batch.dropped() > 0)
        std::cerr << "umwelt: fell behind, and missed " << batch.dropped() << '\n';
      for (const v1::DialogTrace& trace : batch.traces())
        std::cout << (json ? JsonOf(trace) + '\n' : TextOf(trace));
      std::cout.flush();
    };
    flags->filter.set_only_misunderstood(flags->misunderstood);
    return client.Trace(flags->filter, std::chrono::seconds(flags->seconds), print);
  };
  CLI::App& verb = verbs.AddStream(
      "trace", "Follow what creatures make of dialog, a line for each that hears", run);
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
  AddTextArgument(verb, "KIND", request->mutable_kind(), "What to make");
  AddTextArgument(verb, "INTO", request->mutable_into(),
                  "A Place's key, a container's or a creature's id, or a player's name");
  verb.add_option_function<uint32_t>(
          "--count", [request](uint32_t count) { request->set_count(count); }, "How many")
      ->check(CLI::Range(1U, static_cast<unsigned>(kMaxStackCount)))
      ->default_str("1");
}

void AddSendVerb(const AdminVerbs& verbs) {
  struct Flags {
    v1::SendRequest request;
    std::string data = "null";
  };
  const auto flags = std::make_shared<Flags>();
  const auto run = [flags](const AdminClient& client) -> absl::StatusOr<v1::SendResponse> {
    absl::StatusOr<v1::Data> data = DataFromJson(flags->data);
    if (!data.ok()) return data.status();
    *flags->request.mutable_data() = *std::move(data);
    return client.Call<v1::SendResponse>("Send", flags->request);
  };
  CLI::App& verb =
      verbs.Add("send", "Send a durable message, for a script to handle exactly once", run,
                [](const auto& sent) {
                  return sent.repeated() ? "That key has sent it already.\n" : "Sent.\n";
                });
  AddTextArgument(verb, "TO", flags->request.mutable_to(),
                  "A Place's key, an entity's id, a player's name, or a service as TYPE/KEY");
  AddTextArgument(verb, "NAME", flags->request.mutable_name(), "Among the recipient's `messages`");
  verb.add_option("--data", flags->data, "In JSON");
  AddTextField(verb, "--key", flags->request.mutable_key(),
               "A second request with this key sends nothing, so it is safe to retry");
}

void AddTeleportVerb(const AdminVerbs& verbs) {
  const auto request = std::make_shared<v1::TeleportRequest>();
  CLI::App& verb =
      verbs.Add("teleport", "Move a player, a creature or a thing to a Place",
                OneCall<v1::TeleportResponse>("Teleport", request), [request](const auto& moved) {
                  return fmt::format("Moved {} from {} to {}.\n", request->subject(), moved.from(),
                                     request->place());
                });
  AddTextArgument(verb, "SUBJECT", request->mutable_subject(), "A player's name or an entity's id");
  AddTextArgument(verb, "PLACE", request->mutable_place(), "A Place's key");
}

}  // namespace

void AddWorldVerbs(const AdminVerbs& verbs) {
  for (auto* add : {AddInspectVerb, AddWhyVerb, AddSpawnVerb, AddTraceVerb, AddEmitVerb,
                    AddSendVerb, AddTeleportVerb})
    add(verbs);
}

}  // namespace umwelt::cli
