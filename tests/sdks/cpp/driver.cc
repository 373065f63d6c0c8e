// The C++ SDK's driver. ../README.md has its protocol.
#include <umwelt/client/player.h>

#include <iostream>
#include <mutex>
#include <stdexcept>

#include <google/protobuf/util/json_util.h>
#include <nlohmann/json.hpp>

namespace umwelt {
namespace {

using nlohmann::json;

void Write(const json& line) {
  static std::mutex mutex;
  const std::lock_guard guard(mutex);
  std::cout << line << '\n' << std::flush;
}

json ToJson(const google::protobuf::Message& message) {
  std::string text;
  if (!google::protobuf::util::MessageToJsonString(message, &text).ok())
    throw std::runtime_error(message.DebugString());
  return json::parse(text);
}

template <typename Message>
Message Parse(const json& given) {
  Message message;
  if (!google::protobuf::util::JsonStringToMessage(given.dump(), &message).ok())
    throw std::runtime_error(given.dump());
  return message;
}

json ToPlain(const DataValue& value) {
  const v1::Data& data = value.proto();
  if (value.nil()) return nullptr;
  if (data.has_flag()) return data.flag();
  if (data.has_integer()) return data.integer();
  if (data.has_number()) return value.number();
  if (data.has_text()) return data.text();
  if (data.has_handle()) return {{"$handle", std::to_string(data.handle())}};
  json plain = data.has_list() ? json::array() : json::object();
  for (const DataValue& item : value.items()) plain.push_back(ToPlain(item));
  for (const v1::Data::Record::Field& field : data.record().fields()) {
    if (field.has_index()) {
      plain["#" + std::to_string(field.index())] = ToPlain(value[field.index()]);
    } else {
      plain[field.name()] = ToPlain(value[field.name()]);
    }
  }
  return plain;
}

DataValue FromPlain(const json& plain) {
  if (plain.is_null()) return {};
  if (plain.is_boolean()) return plain.get<bool>();
  if (plain.is_number_integer()) return plain.get<int64_t>();
  if (plain.is_number()) return plain.get<double>();
  if (plain.is_string()) return plain.get<std::string>();
  if (plain.contains("$handle")) return Parse<v1::Thing>({{"handle", plain["$handle"]}});
  if (plain.is_array()) {
    std::vector<DataValue> items;
    for (const json& item : plain) items.push_back(FromPlain(item));
    return DataValue::List(items);
  }
  std::vector<std::pair<DataValue::Key, DataValue>> fields;
  for (const auto& [key, item] : plain.items()) {
    fields.emplace_back(key.starts_with('#') ? DataValue::Key(std::stol(key.substr(1))) : key,
                        FromPlain(item));
  }
  return DataValue::Record(fields);
}

json PositionOf(const ClientScene& scene, const v1::Thing* thing, double now_ms) {
  const auto at = thing == nullptr ? std::nullopt : scene.Position(thing->handle(), now_ms);
  return at ? json{at->x, at->y} : json();
}

json Describe(const ClientScene& scene, double now_ms) {
  json reply{{"place", ToJson(scene.place())},
             {"known", ToPlain(scene.known())},
             {"things", json::object()},
             {"positions", json::object()}};
  if (scene.character() != nullptr) reply["self"] = std::to_string(scene.character()->handle());
  for (const auto& [handle, thing] : scene.things()) {
    reply["things"][std::to_string(handle)] = ToJson(thing);
    reply["positions"][std::to_string(handle)] = PositionOf(scene, &thing, now_ms);
  }
  return reply;
}

void ReportFrame(const v1::PlayResponse& frame) {
  if (frame.has_welcome()) Write({{"event", "welcome"}});
  for (const v1::Percept& percept : frame.percepts()) {
    Write({{"event", "percept"},
           {"percept", ToJson(percept)},
           {"data", ToPlain(percept.note().data())}});
  }
}

void ReportResult(const absl::StatusOr<v1::Result>& result) {
  if (!result.ok()) return;
  Write({{"event", "result"}, {"result", ToJson(*result)}, {"data", ToPlain(result->data())}});
}

void ReportEnd(const absl::Status& status) {
  Write({{"event", "ended"}, {"code", absl::StatusCodeToString(status.code())}});
}

class Driver {
 public:
  explicit Driver(const std::string& address)
      : endpoint_{address}, client_(NewChannel(endpoint_).value()) {}

  // Fills in `reply_`.
  absl::Status Handle(const json& request) {
    reply_ = json::object();
    const std::string op = request.at("op");
    if (op == "call") return Call(request.at("method"), request.at("request"));
    if (op == "play") return Play(request);
    if (op == "send") return Send(request);
    if (op == "steer") return Steer(request.at("heading"), request.at("pace"));
    if (op == "leave") {
      player_->Leave();
    } else if (op == "scene" && player_) {
      player_->ReadScene([&](const auto& scene, double now) { reply_ = Describe(scene, now); });
    } else if (op == "scene") {
      reply_ = Describe(scene_, request.at("at"));
    } else if (op == "apply") {
      scene_.Apply(Parse<v1::Percept>(request.at("percept")), request.at("at"));
    } else if (op == "predict") {
      scene_.Predict(Parse<v1::Steer>(request.at("steer")), request.at("at"));
    } else if (op == "release") {
      scene_.Release();
    } else if (op == "reset") {
      scene_ = {};
    } else {
      return absl::UnimplementedError(op);
    }
    return absl::OkStatus();
  }

  const json& reply() const { return reply_; }

 private:
  absl::Status Call(const std::string& method, const json& request) {
    if (method == "Describe") return Reply(client_.Describe());
    if (method == "Register") return Call(&GameClient::Register, request);
    if (method == "Login") return Call(&GameClient::Login, request);
    if (method == "SignIn") return Call(&GameClient::SignIn, request);
    if (method == "SignOut") return Call(&GameClient::SignOut, request);
    if (method == "ManageAccount") return Call(&GameClient::ManageAccount, request);
    if (method == "ExportAccount") return Call(&GameClient::ExportAccount, request);
    if (method == "EraseAccount") return Call(&GameClient::EraseAccount, request);
    return absl::UnimplementedError(method);
  }

  template <typename Response, typename Request>
  absl::Status Call(Response (GameClient::*method)(const Request&) const, const json& request) {
    return Reply((client_.*method)(Parse<Request>(request)));
  }

  absl::Status Reply(const auto& response) {
    if (response.ok()) reply_ = ToJson(*response);
    return response.status();
  }

  absl::Status Play(const json& request) {
    PlayerOptions options{.endpoint = endpoint_,
                          .token = request.at("token"),
                          .text = true,
                          .compact_motion = true,
                          .character = request.value("character", "")};
    if (request.contains("login")) {
      options.renew = [login = Parse<v1::LoginRequest>(request["login"])](
                          const GameClient& client) -> absl::StatusOr<std::string> {
        const auto response = client.Login(login);
        if (!response.ok()) return response.status();
        return response->token();
      };
    }
    auto player = Player::Start(
        options, {.frame = ReportFrame,
                  .interrupted = [](const absl::Status&) { Write({{"event", "interrupted"}}); },
                  .ended = ReportEnd});
    if (!player.ok()) return player.status();
    player_ = *std::move(player);
    return absl::OkStatus();
  }

  absl::Status Send(const json& request) {
    if (request.contains("text"))
      return player_->Send(request["text"].get<std::string>(), ReportResult);
    auto order = Parse<v1::Order>(request.at("order"));
    if (request.contains("data")) *order.mutable_data() = FromPlain(request["data"]).proto();
    return player_->Send(order, ReportResult);
  }

  absl::Status Steer(float heading, float pace) {
    absl::Status status;
    player_->ReadScene([&](const ClientScene& scene, double now_ms) {
      status = player_->Steer(heading, pace);
      reply_["position"] = PositionOf(scene, scene.character(), now_ms + 200);
    });
    return status;
  }

  const Endpoint endpoint_;
  const GameClient client_;
  ClientScene scene_;
  std::unique_ptr<Player> player_;
  json reply_;
};

void Drive(const std::string& address) {
  Driver driver(address);
  for (std::string line; std::getline(std::cin, line);) {
    const absl::Status status = driver.Handle(json::parse(line));
    Write(status.ok() ? json{{"reply", driver.reply()}}
                      : json{{"error", absl::StatusCodeToString(status.code())},
                             {"message", std::string(status.message())}});
  }
}

}  // namespace
}  // namespace umwelt

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("Usage: driver ADDRESS");
  umwelt::Drive(argv[1]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
