# No part of Umwelt's own build: it sees only what is installed.
cmake_minimum_required(VERSION 3.25)
project(Driver LANGUAGES CXX)

find_package(Umwelt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(driver driver.cc)
target_link_libraries(driver PRIVATE Umwelt::client nlohmann_json::nlohmann_json)
