#pragma once

#include <algorithm>

#include <google/protobuf/repeated_ptr_field.h>

namespace umwelt {

// std::erase_if, for a repeated field.
template <typename T, typename Test>
void EraseIf(google::protobuf::RepeatedPtrField<T>& list, Test test) {
  list.erase(std::remove_if(list.begin(), list.end(), test), list.end());
}

}  // namespace umwelt
