// From what an observer perceives to the protocol's messages.
#pragma once

#include <string>

#include "actors/rules/perception/scene.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt {

// Encodes only who or what a thing is, which is all that an event says of its parties.
void EncodeParty(const Thing& thing, v1::Thing& out);

void Encode(const Thing& thing, v1::Thing& out);
void Encode(const Event& event, v1::Event& out);
void Encode(const Sensation& sensation, v1::Sensation& out);
void Encode(const Scene& scene, v1::Surroundings& out);

// Serializes a percept as EncodedPercept requires.
std::string SerializePercept(v1::Percept percept);

}  // namespace umwelt
