cmake_minimum_required(VERSION 3.25)
project(Umwelt VERSION 0.1.0 LANGUAGES C CXX)

option(UMWELT_TESTS "Build the tests" ON)
option(UMWELT_BENCHMARKS "Offer the benchmarks as a target" OFF)
option(UMWELT_FUZZ "Instrument for libFuzzer, which needs Clang" OFF)
option(UMWELT_WERROR "Treat compiler warnings as errors" OFF)
set(UMWELT_SANITIZE "" CACHE STRING "What to give -fsanitize")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
include(GNUInstallDirs)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
add_link_options(-Wl,--as-needed)
if(UMWELT_SANITIZE)
  add_compile_options(-fsanitize=${UMWELT_SANITIZE} -fno-sanitize-recover=all -g1)
  # As shared libraries, the two runtimes do not agree on where reports go.
  add_link_options(-fsanitize=${UMWELT_SANITIZE} -static-libasan -static-libubsan)
endif()
# Protobuf's maps gain fields if they see the compiler's macro, and then no longer match Debian's
# library. So those that need to know are told in other ways.
if(UMWELT_SANITIZE MATCHES thread)
  add_compile_options(-U__SANITIZE_THREAD__ -D_GLIBCXX_TSAN=1 -DUMWELT_TSAN)
endif()

find_package(Threads REQUIRED)
find_package(absl REQUIRED)
find_package(Boost 1.81 REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
foreach(package grpc++ icu-i18n icu-uc jemalloc libedit libpq libsodium libzstd lua5.4-c++
    prometheus-cpp-core protobuf pugixml yaml-cpp zlib)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${package})
endforeach()
find_library(CAF_CORE caf_core REQUIRED)
find_library(GRPC_REFLECTION grpc++_reflection REQUIRED)

# Gives `target` the sources of each folder. A folder is compiled as one unit, because the headers
# of protobuf, gRPC and CAF cost far more to compile, and to lint, than the code that uses them. A
# folder that is written as a relative path, such as ./state, joins the unit of the last that is not.
# A name in an anonymous namespace must be unique within its unit.
function(umwelt_sources target)
  foreach(folder ${ARGN})
    if(folder MATCHES "^[.]")
      cmake_path(SET folder NORMALIZE ${first}/${folder})
    else()
      set(first ${folder})
    endif()
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cc)
    string(MAKE_C_IDENTIFIER ${first} unit)
    target_sources(${target} PRIVATE ${sources})
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  # GCC 12 sees overlaps that are not there when std::string is added to (GCC bug 105329).
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<BOOL:${UMWELT_WERROR}>:-Werror>)
endfunction()

function(umwelt_library name)
  cmake_parse_arguments(ARG "" "" "FOLDERS;USES" ${ARGN})
  add_library(${name} STATIC)
  umwelt_sources(${name} ${ARG_FOLDERS})
  target_link_libraries(${name} PUBLIC ${ARG_USES})
endfunction()

# For a part of the client library, which a studio may link into a game engine's plug-in.
function(umwelt_embeddable target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Or no function of it could be inlined into another.
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
endfunction()

# For code that uses CLI11, which is slow to optimize. At -O0 the linker could keep this target's
# copy of a template that others share, and give them all a slow std::string.
function(umwelt_lightly_optimized target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# For a program whose speed matters, though its hot code is all in libraries.
function(umwelt_program target)
  umwelt_lightly_optimized(${target})
  # Much is freed on another thread than it was made on, and there glibc's allocator took a third
  # of the actors' time.
  if(NOT UMWELT_SANITIZE)
    target_link_libraries(${target} PRIVATE -Wl,--no-as-needed PkgConfig::jemalloc -Wl,--as-needed)
  endif()
endfunction()

# docs/architecture.md has the order in which folders may use each other.
add_subdirectory(proto)
add_subdirectory(actors)
add_subdirectory(services)
foreach(folder bots scenarios reports cli)
  add_subdirectory(loadtest/${folder})
endforeach()
add_subdirectory(deploy/binary)
add_subdirectory(deploy/install)

if(UMWELT_TESTS)
  enable_testing()
  pkg_check_modules(cpp-httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  add_subdirectory(loadtest)
  add_subdirectory(tests)
endif()

if(UMWELT_BENCHMARKS)
  add_subdirectory(loadtest/microbenchmarks)
endif()
