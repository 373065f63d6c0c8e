find_package(OpenSSL REQUIRED)

umwelt_library(umwelt_http FOLDERS services/http USES umwelt_system OpenSSL::SSL)
