// Real gRPC on loopback.
#include "services/cluster/mesh/mesh.h"

#include <mutex>

#include <gmock/gmock.h>
#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>

#include "loadtest/harness/files.h"
#include "loadtest/harness/process.h"
#include "services/client/channel.h"
#include "services/cluster/mesh/grpc_network.h"
#include "services/cluster/mesh/send_queue.h"
#include "tests/support/certificate.h"

namespace umwelt::peer {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// One node's end. It notes what happens as "+2" for a link, "-2" for its end, and attachments'
// numbers.
class End final : public PeerListener {
 public:
  End(uint64_t id, Options options) {
    options.listen.port = 0;
    options.secret = "sixteen-or-more-characters";
    auto network = GrpcNetwork::Open(options, meter_).value();
    port = network->bound().port;
    mesh = std::make_unique<Mesh>(std::move(network), meter_);
    mesh->Serve(NodeId{id}, *this);
  }
  ~End() override { mesh->Close(); }

  void Send(const End& to, uint64_t number, size_t bytes = 0) const {
    v1::PeerMessage message;
    message.set_attachment(number);
    message.mutable_frame()->add_percepts(std::string(bytes, 'x'));
    mesh->Send(to.mesh->self().id, std::move(message));
  }

  // Waits until this many things have happened.
  Words First(size_t count) {
    Words notes;
    Eventually([&] {
      const std::scoped_lock lock(mutex_);
      notes = notes_;
      return notes.size() >= count;
    });
    return notes;
  }

  void Linked(NodeId node) override { Note("+" + std::to_string(Raw(node))); }
  void Receive(NodeId /*from*/, v1::PeerMessage message) override {
    Note(std::to_string(message.attachment()));
  }
  void Unlinked(NodeId node) override { Note("-" + std::to_string(Raw(node))); }
  v1::AdminCallResult Serve(const v1::AdminCall& admin_call) override {
    v1::AdminCallResult report;
    report.set_response(admin_call.request());
    return report;
  }

 private:
  void Note(std::string note) {
    const std::scoped_lock lock(mutex_);
    notes_.push_back(std::move(note));
  }

  Meter meter_;
  std::mutex mutex_;
  Words notes_;

 public:
  uint16_t port = 0;
  std::unique_ptr<Mesh> mesh;
};

TEST(Meshes, TellBothEndsOfAnyLossAndThenLinkAgain) {
  End first(1, {});
  End second(2, {});
  first.mesh->SetPeers({second.mesh->self()});
  // A node that has gone had the first one's address before it.
  second.mesh->SetPeers({first.mesh->self(), {NodeId::kNone, "gone", first.mesh->self().address}});
  first.First(1);
  first.Send(second, 7);
  first.Send(second, 8);
  second.First(3);
  first.Send(second, 9, SendQueue::kMaxBytes);
  EXPECT_THAT(first.First(3), ElementsAre("+2", "-2", "+2"));
  first.Send(second, 10);
  EXPECT_THAT(second.First(6), ElementsAre("+1", "7", "8", "-1", "+1", "10"));
}

TEST(Meshes, SpeakTlsToThoseWhoseCertificatesHaveTheName) {
  const TempDir dir;
  MakeCertificate(dir / "node");
  Options options{.tls_cert = dir / "node.crt",
                  .tls_key = dir / "node.key",
                  .tls_ca = dir / "node.crt",
                  .tls_name = "localhost"};
  End first(1, options);
  End second(2, options);
  first.mesh->SetPeers({second.mesh->self()});
  second.mesh->SetPeers({first.mesh->self()});
  EXPECT_THAT(first.First(1), ElementsAre("+2"));
  v1::AdminCall admin_call;
  admin_call.set_request("there and back");
  EXPECT_EQ(first.mesh->Call(NodeId{2}, admin_call).value().response(), "there and back");
  // Far more than a player may send.
  admin_call.set_request(std::string(4 << 20, 'x'));
  EXPECT_EQ(first.mesh->Call(NodeId{2}, admin_call).value().response().size(), 4 << 20);

  options.tls_name = "another.example";
  for (const Options& wrong : {options, Options()}) {
    EXPECT_TRUE(absl::IsUnavailable(End(3, wrong).mesh->Greet(first.mesh->self())));
  }
}

TEST(Meshes, RefuseAStrangerWithoutWaitingForItsRequest) {
  const End end(1, {});
  const auto channel = Connect({end.mesh->self().address}).value();
  for (const char* path :
       {"/umwelt.v1.Peer/Greet", "/umwelt.v1.Peer/Converse", "/umwelt.v1.Peer/Run"}) {
    grpc::ClientContext call;
    call.set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(1));
    grpc::CompletionQueue queue;
    const auto stream = grpc::GenericStub(channel).PrepareCall(&call, path, &queue);
    void* tag = nullptr;
    bool ok = false;
    grpc::Status status;
    stream->StartCall(&call);
    queue.Next(&tag, &ok);
    stream->Finish(&status, &call);
    queue.Next(&tag, &ok);
    EXPECT_EQ(status.error_code(), grpc::UNAUTHENTICATED) << path;
  }
}

TEST(Meshes, AdvertiseOnlyWhatCanBeCalled) {
  const End end(1, {.advertise = Address{"node.example", 0}});
  EXPECT_EQ(end.mesh->self().address, "node.example:" + std::to_string(end.port));
  Meter meter;
  const Options anywhere{.listen = {"127.0.0.1", 0},
                         .advertise = Address{"0.0.0.0", 7702},
                         .secret = "sixteen-or-more-characters"};
  EXPECT_THAT(GrpcNetwork::Open(anywhere, meter).status().ToString(),
              HasSubstr("--peer-advertise"));
}

}  // namespace
}  // namespace umwelt::peer
