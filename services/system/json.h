// What --json prints.
#pragma once

#include <iostream>
#include <memory>
#include <string>

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver_util.h>

namespace umwelt::cli {

// One line, with the .proto's field names. With defaults, zeros and empty lists are printed too,
// since scripts look for those keys.
inline std::string JsonOf(const google::protobuf::Message& message, bool with_defaults = true) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  options.always_print_primitive_fields = with_defaults;
  // Goes through a deterministic encoding, so that a map's keys are sorted.
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream stream(&bytes);
    google::protobuf::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    message.SerializeToCodedStream(&coded);
  }
  static const std::unique_ptr<google::protobuf::util::TypeResolver> types(
      google::protobuf::util::NewTypeResolverForDescriptorPool(
          "", google::protobuf::DescriptorPool::generated_pool()));
  std::string json;
  google::protobuf::util::BinaryToJsonString(types.get(), '/' + message.GetTypeName(), bytes, &json,
                                             options);
  return json;
}

inline void PrintJson(const google::protobuf::Message& message, bool with_defaults = true) {
  std::cout << JsonOf(message, with_defaults) << '\n' << std::flush;
}

}  // namespace umwelt::cli
