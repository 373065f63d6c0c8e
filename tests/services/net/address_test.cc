#include "services/net/address.h"

#include <gmock/gmock.h>

namespace umwelt {
namespace {

TEST(AddressTest, ReadsEachForm) {
  for (const auto& [text, meaning] : {std::pair{"node-1.example:80", "node-1.example:80"},
                                      {"0.0.0.0:0", "0.0.0.0:0"},
                                      {"[::1]:65535", "[::1]:65535"},
                                      {":7700", "127.0.0.1:7700"},
                                      {" 7700\r\n", "127.0.0.1:7700"}}) {
    EXPECT_EQ(ParseAddress(text).value_or(Address()).ToString(), meaning);
  }
  EXPECT_EQ(ParseAddress("[::]:1").value_or(Address()).host, "::");
}

TEST(AddressTest, KnowsLoopback) {
  for (const char* host : {"localhost", "127.0.0.1", "127.9.9.9", "::1"}) {
    EXPECT_TRUE(Address{host}.IsLoopback()) << host;
  }
  for (const char* host : {"", "0.0.0.0", "::", "127.example", "192.0.2.1"}) {
    EXPECT_FALSE(Address{host}.IsLoopback()) << host;
  }
}

TEST(AddressTest, SaysWhatIsWrong) {
  for (const auto& [text, cause] : {std::pair{"", "no port"},
                                    {"localhost", "no port"},
                                    {"127.0.0.1", "no port"},
                                    {"host:", "no port"},
                                    {"[::1]", "no port"},
                                    {"host:65536", "0 to 65535"},
                                    {"host:-1", "0 to 65535"},
                                    {"host:80x", "0 to 65535"},
                                    {"::1:80", "needs brackets"},
                                    {"[host]:80", "must hold an IPv6"},
                                    {"my host:80", "neither a name"},
                                    {"http://host:80", "URL"}}) {
    EXPECT_THAT(ParseAddress(text).status().ToString(), testing::HasSubstr(cause)) << text;
  }
}

}  // namespace
}  // namespace umwelt
