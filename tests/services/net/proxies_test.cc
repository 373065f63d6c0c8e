#include <gtest/gtest.h>

#include "services/net/trusted_proxies.h"

namespace umwelt {
namespace {

TEST(ProxiesTest, TheOriginIsTheNearestStranger) {
  const TrustedProxies proxies = TrustedProxies::Parse({"10.0.0.0/9", "::1", "192.0.2.7"}).value();
  EXPECT_EQ(proxies.Origin("ipv4:10.128.0.1:99", "192.0.2.1"), "10.128.0.1");
  EXPECT_EQ(proxies.Origin("ipv4:10.127.0.1:99", "192.0.2.1"), "192.0.2.1");
  EXPECT_EQ(proxies.Origin("ipv4:10.0.0.1:99", "192.0.2.1, 192.0.2.2:80,192.0.2.7"), "192.0.2.2");
  EXPECT_EQ(proxies.Origin("ipv6:%5B::1%5D:99", "192.0.2.1"), "192.0.2.1");
  EXPECT_EQ(proxies.Origin("ipv6:[::ffff:10.0.0.1]:99", "192.0.2.1"), "192.0.2.1");
}

TEST(ProxiesTest, AProxyThatNamesNobodyIsItselfTheOrigin) {
  const TrustedProxies proxies = TrustedProxies::Parse({"10.0.0.1"}).value();
  for (const char* header : {"", ",", "[", "192.0.2.1, unknown"}) {
    EXPECT_EQ(proxies.Origin("ipv4:10.0.0.1:99", header), "10.0.0.1") << header;
  }
}

TEST(ProxiesTest, Ipv6CountsByNetwork) {
  const TrustedProxies proxies = TrustedProxies::Parse({"10.0.0.1"}).value();
  EXPECT_EQ(proxies.Origin("ipv6:%5B2001:db8:0:1:a:b:c:d%5D:99", ""), "2001:db8:0:1::/64");
  EXPECT_EQ(proxies.Origin("ipv4:10.0.0.1:99", "2001:db8:0:1::5"), "2001:db8:0:1::/64");
}

TEST(ProxiesTest, ARangeMayHaveBlanksAndHostBitsButNoZone) {
  const TrustedProxies proxies = TrustedProxies::Parse({" 10.1.2.3/8 ", "fd00::1/8"}).value();
  EXPECT_TRUE(proxies.TrustsPeer("ipv4:10.9.9.9:99"));
  EXPECT_TRUE(proxies.TrustsPeer("ipv6:%5Bfd12::2%253%5D:99"));
  EXPECT_FALSE(proxies.TrustsPeer("ipv4:11.1.2.3:99"));
  EXPECT_FALSE(TrustedProxies::Parse({"fe80::1%1"}).ok());
}

TEST(ProxiesTest, RefusesWhatIsNoRange) {
  for (const char* range : {"", "proxy", "10.0.0.0/", "10.0.0.0/-1", "::/129", "10.0.0.1:80"}) {
    EXPECT_FALSE(TrustedProxies::Parse({range}).ok()) << range;
  }
}

}  // namespace
}  // namespace umwelt
