// Keeps a Place's one list of opportunities, and who is using each object.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "actors/rules/stimuli/opportunity_list.h"
#include "actors/rules/place/state/containment.h"
#include "umwelt/v1/admin.pb.h"

namespace umwelt {

class Advertiser {
 public:
  Advertiser(const v1::Place& place, const Containment& contents)
      : place_(place), contents_(contents) {}

  const Offers& offers();

  // A creature uses one thing at a time, so this ends whatever it was using.
  void Grant(const Tenure& tenure);
  // Whoever sits on a seat is using it all the same.
  void Release(Handle user);

  void Report(Time now, v1::InspectResponse& response);

  // How often the list has been built.
  uint64_t builds() const { return builds_; }

 private:
  void ListAdverts();
  void ListTenures();

  const v1::Place& place_;
  const Containment& contents_;
  std::optional<uint64_t> listed_version_;
  uint64_t builds_ = 0;
  std::vector<Tenure> granted_;
  std::vector<Tenure> sitting_;
  bool tenures_stale_ = false;
  Offers offers_;
};

}  // namespace umwelt
