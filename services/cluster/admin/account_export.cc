#include "services/cluster/admin/account_export.h"

#include <algorithm>
#include <exception>
#include <string>
#include <utility>
#include <vector>

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "actors/rules/core/data.h"
#include "actors/rules/core/erase_if.h"
#include "actors/rules/core/sanction.h"
#include "actors/rules/scripting/data_export.h"
#include "services/store/core/sql_error.h"
#include "services/system/data_json.h"

namespace umwelt {
namespace {

v1::Data& AddField(v1::Data& record, const char* name) {
  v1::Data::Record::Field& field = *record.mutable_record()->add_fields();
  field.set_name(name);
  return *field.mutable_value();
}

v1::Data::List& AddList(v1::Data& record, const char* name) {
  return *AddField(record, name).mutable_list();
}

void AddSanction(v1::Data& record, const char* name, Time until, const std::string& reason) {
  v1::Data& sanction = AddField(record, name);
  AddField(sanction, "until_ms").set_integer(until == Time::max() ? 0 : MillisOf(until));
  AddField(sanction, "reason").set_text(reason);
}

void AddBelongings(v1::Data& holder, const char* name,
                   const std::vector<scripting::Belonging>& belongings) {
  v1::Data::List& list = AddList(holder, name);
  for (const scripting::Belonging& belonging : belongings) {
    v1::Data& item = *list.add_items();
    AddField(item, "kind").set_text(belonging.kind);
    AddField(item, "count").set_integer(static_cast<int64_t>(belonging.count));
    if (belonging.worn) AddField(item, "worn").set_flag(true);
    if (!belonging.contents.empty()) AddBelongings(item, "contents", belonging.contents);
  }
}

void RemoveIds(v1::Data& data) {
  const auto is_id = [](const v1::Data& value) {
    return value.has_entity() || value.has_address() || value.has_handle();
  };
  ForEachValue(data, [&](v1::Data& value) {
    if (is_id(value)) value.clear_value();
    if (!value.has_record()) return;
    EraseIf(*value.mutable_record()->mutable_fields(), [&](const v1::Data::Record::Field& field) {
      return field.has_address() || is_id(field.value());
    });
  });
}

// Throws sql::Error.
class AccountExporter {
 public:
  explicit AccountExporter(AdminContext& context) : context_(context) {}

  std::string Run(const std::string& subject) {
    const Account account = Read([&](Store& store) {
      uint64_t id = 0;
      return absl::SimpleAtoi(subject, &id) ? store.FindAccountOf(EntityId{id})
                                            : store.FindAccount(subject);
    });
    v1::Data document;
    AddField(document, "world").set_text(world_.content().name());
    AddField(document, "exported_ms").set_integer(MillisOf(now_));
    AddField(document, "has_password").set_flag(!account.password_hash.empty());
    if (account.ban.until > now_)
      AddSanction(document, "ban", account.ban.until, account.ban.reason);
    AddLogins(account, AddList(document, "logins"));
    v1::Data::List& characters = AddList(document, "characters");
    for (const AccountCharacter& character : account.characters)
      AddCharacter(character, *characters.add_items());
    RemoveIds(document);
    std::string json = JsonOfData(document);
    RequireRoomFor(json.size());
    return json;
  }

 private:
  template <typename Work>
  typename std::invoke_result_t<Work, Store&>::value_type Read(const Work& read) {
    return sql::ValueOrThrow(context_.writer.Call(read));
  }

  // Empty if there is no such entity.
  std::vector<v1::Row> RowsOf(EntityId id) {
    auto rows = context_.writer.Call([&](Store& store) { return store.Tree(id); });
    if (absl::IsNotFound(rows.status())) return {};
    sql::ThrowUnlessOk(rows.status());
    if (context_.IsOutdated()) throw sql::Error(WorldIsReloading());
    const auto unknown = [&](const v1::Row& row) {
      return world_.FindKind(row.state().kind()) == nullptr;
    };
    if (std::ranges::any_of(*rows, unknown) ||
        (!rows->empty() && world_.FindPlace(EntityId{rows->front().parent()}) == nullptr)) {
      throw sql::Error(
          absl::DataLossError(fmt::format("entity {} is damaged; run `umwelt audit`", Raw(id))));
    }
    return *std::move(rows);
  }

  void AddLogins(const Account& account, v1::Data::List& logins) {
    for (const LinkedLogin& login : Read([&](Store& store) { return store.Logins(account.id); })) {
      v1::Data& item = *logins.add_items();
      AddField(item, "type").set_text(login.issuer.empty() ? "device" : "jwt");
      AddField(item, "linked_ms").set_integer(MillisOf(login.linked));
      if (login.issuer.empty()) continue;
      AddField(item, "issuer").set_text(login.issuer);
      AddField(item, "subject").set_text(login.subject);
    }
  }

  void AddCharacter(const AccountCharacter& character, v1::Data& record) {
    AddField(record, "name").set_text(character.name);
    AddField(record, "kind").set_text(character.kind);
    const std::vector<v1::Row> rows = RowsOf(character.id);
    if (rows.empty()) return;
    AddOwnState(rows.front().state(), record);

    scripting::CharacterExport own = scripting::ExportCharacter(world_, rows, now_, notes_);
    RequireNoFault();
    AddBelongings(record, "belongings", own.belongings);
    if (own.known) AddField(record, "known") = *std::move(own.known);
    // Found first, so that a service cannot name further services.
    std::vector<v1::Data*> services;
    ForEachValue(own.data, [&](v1::Data& value) {
      if (!value.address().service().empty()) services.push_back(&value);
    });
    for (v1::Data* service : services)
      *service = FromService(EntityId{service->address().id()}, character.id);
    if (own.data.has_record()) AddField(record, "data") = std::move(own.data);
  }

  void AddOwnState(const v1::EntityState& state, v1::Data& record) const {
    const v1::CharacterState& character = state.character();
    if (character.has_mute() && EndOf(character.mute()) > now_)
      AddSanction(record, "mute", EndOf(character.mute()), character.mute().reason());
    v1::Data::List& blocked = AddList(record, "blocked");
    for (const std::string& name : character.channels().blocked())
      blocked.add_items()->set_text(name);
    v1::Data::List& acquaintances = AddList(record, "acquaintances");
    v1::InnerState inner;
    inner.ParseFromString(state.inner());
    for (const v1::Acquaintance& each : inner.disposition().acquaintances())
      acquaintances.add_items()->set_text(each.name());
  }

  v1::Data FromService(EntityId service, EntityId player) {
    const std::vector<v1::Row> rows = RowsOf(service);
    if (rows.empty()) return {};
    v1::Data data =
        scripting::ExportFromService(world_, rows, player, kMaxExportBytes, now_, notes_);
    RequireNoFault();
    RequireRoomFor(bytes_from_services_ += data.ByteSizeLong());
    return data;
  }

  void RequireNoFault() {
    for (const ScriptNote& note : std::exchange(notes_, {})) {
      if (note.cause == ScriptNote::Cause::kPrint) continue;
      throw sql::Error(absl::InternalError(
          fmt::format("a script failed: {}:{}: {}", note.where.file, note.where.line, note.text)));
    }
  }

  static void RequireRoomFor(size_t bytes) {
    if (bytes <= kMaxExportBytes) return;
    throw sql::Error(absl::OutOfRangeError(
        fmt::format("the export would take more than {} MB", kMaxExportBytes >> 20)));
  }

  AdminContext& context_;
  const World& world_ = *context_.world;
  const Time now_ = context_.runtime.Now();
  ScriptNotes notes_;
  size_t bytes_from_services_ = 0;
};

}  // namespace

absl::StatusOr<v1::ExportResponse> ExportAccount(AdminContext& context,
                                                 const v1::AccountRequest& request) {
  try {
    v1::ExportResponse response;
    response.set_json(AccountExporter(context).Run(request.name()));
    return response;
  } catch (const sql::Error& error) {
    return error.status;
  } catch (const std::exception& error) {
    return absl::InternalError(std::string("a rule failed: ") + error.what());
  }
}

}  // namespace umwelt
