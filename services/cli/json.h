// What --json prints.
#pragma once

#include <iostream>
#include <string>

#include <google/protobuf/util/json_util.h>

namespace umwelt::cli {

// Prints a message on one line, under its fields' own names. Reports show their zeros and empty
// lists too, since scripts look for those keys.
inline void PrintJson(const google::protobuf::Message& message, bool with_defaults = true) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  options.always_print_primitive_fields = with_defaults;
  std::string json;
  google::protobuf::util::MessageToJsonString(message, &json, options);
  std::cout << json << '\n' << std::flush;
}

}  // namespace umwelt::cli
