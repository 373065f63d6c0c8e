// A gRPC service whose methods are functions that return absl::Status.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include <absl/status/statusor.h>
#include <google/protobuf/message.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/async_stream.h>
#include <grpcpp/support/byte_buffer.h>

#include "services/rpc/caller.h"

namespace umwelt {

class ConcurrencyLimiter;

// Truncates a message that would not fit in a status.
grpc::Status ToGrpc(const absl::Status& status);
// Also adds the trailer that says when to retry, if `status` has a delay.
grpc::Status ToGrpc(const absl::Status& status, grpc::ServerContext& call);

// INVALID_ARGUMENT if the bytes are not a valid `request`, or have text that is not UTF-8. The
// first empties `bytes`.
absl::Status Decode(grpc::ByteBuffer& bytes, google::protobuf::MessageLite& request);
absl::Status Decode(std::string_view bytes, google::protobuf::MessageLite& request);

inline grpc::ByteBuffer BufferOf(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return {&slice, 1};
}

// Replaces the generated base class. That one holds a call until its request has come, unseen by
// any limit; decodes the request before the caller is authorized; and answers a malformed request
// with a bare INTERNAL. Here every method is a two-way stream of bytes, the same on the wire.
class Service : public grpc::Service {
 public:
  using Message = google::protobuf::Message;
  using RawStream = grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;
  // Fills in a request, or says what is wrong with it.
  using Decoder = std::function<absl::Status(Message&)>;
  // Sends a response. False if the client has left.
  using Respond = std::function<bool(const Message&)>;
  using Handler =
      std::function<absl::Status(const Message& request, const Caller&, const Respond&)>;
  // `method` is as in "Status".
  using Authorizer = std::function<absl::Status(const Caller&, std::string_view method)>;

  // Who runs the calls: gRPC, with a thread for each, or a Poller.
  enum class Mode { kBlocking, kPolled };

  struct Method {
    // For a polled service. `tag` comes out of the queue when a client calls, or the server has
    // shut down.
    void Await(grpc::ServerContext& call, RawStream& stream, grpc::ServerCompletionQueue& queue,
               void* tag) const {
      service->RequestAsyncBidiStreaming(index, &call, &stream, &queue, &queue, tag);
    }
    // Authorizes the caller, decodes the request, and calls `handle`, which may block.
    absl::Status Run(const Caller& caller, const Decoder& decode, const Respond& respond) const;
    // The same, for a request in protobuf's binary form.
    absl::Status Run(const Caller& caller, grpc::ByteBuffer& bytes, const Respond& respond) const;

    Service* service;
    int index;
    std::string name;
    std::string path;
    const Message* request_type;
    // Empty for a stream that the poller reads itself.
    Handler handle;
    // Queues a polled method's calls, if they are expensive.
    ConcurrencyLimiter* limiter;
  };

  // `name` is as in "umwelt.v1.Game". With no `authorize`, anybody may call.
  Service(std::string name, Mode mode, Authorizer authorize = {})
      : name_(std::move(name)), mode_(mode), authorize_(std::move(authorize)) {}

  const std::string& name() const { return name_; }
  Mode mode() const { return mode_; }
  const std::deque<Method>& methods() const { return added_; }

  const Method& Add(const std::string& name, const Message& request_type, Handler handle,
                    ConcurrencyLimiter* limiter = nullptr);

  // `handle` takes (request, caller), and returns a StatusOr of the response.
  template <typename Request, typename Handle>
  void AddUnary(const char* name, const Handle& handle, ConcurrencyLimiter* limiter = nullptr) {
    const auto typed = [handle](const Message& request, const Caller& caller,
                                const Respond& respond) {
      const auto response = handle(static_cast<const Request&>(request), caller);
      if (response.ok()) respond(*response);
      return response.status();
    };
    Add(name, Request::default_instance(), typed, limiter);
  }

  // For a blocking service. `handle` takes (request, respond), and returns a Status.
  template <typename Request, typename Handle>
  void AddServerStream(const char* name, const Handle& handle) {
    Add(name, Request::default_instance(),
        [handle](const Message& request, const Caller& /*caller*/, const Respond& respond) {
          return handle(static_cast<const Request&>(request), respond);
        });
  }

  // Adds each of the .proto's methods that has not been added yet, as a unary one.
  void AddRemaining(
      const std::function<absl::Status(const Message& request, Message& response)>& handle);

 private:
  const std::string name_;
  const Mode mode_;
  const Authorizer authorize_;
  // A deque, since gRPC keeps pointers into the elements.
  std::deque<Method> added_;
};

}  // namespace umwelt
