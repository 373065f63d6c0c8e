// Bounds that every gRPC port shares. docs/limits.md lists them.
#pragma once

#include <cstddef>

namespace umwelt {

// gRPC itself ends a call whose request is larger, with RESOURCE_EXHAUSTED and no last frame.
inline constexpr int kMaxRequestBytes = 64 << 10;
// A status travels in headers, which clients limit to 8 kB, and escaping can triple it.
inline constexpr size_t kMaxStatusMessageBytes = 2 << 10;
// The descriptors that the game port leaves for the other ports and the store, and that the admin
// and peer ports leave for the store.
inline constexpr int kGamePortReserve = 256;
inline constexpr int kPrivatePortReserve = 48;

}  // namespace umwelt
