cmake_minimum_required(VERSION 3.25)
project(Greeter LANGUAGES CXX)

find_package(Umwelt 0.1 REQUIRED)

add_executable(greeter greeter.cc)
target_link_libraries(greeter PRIVATE Umwelt::client)
