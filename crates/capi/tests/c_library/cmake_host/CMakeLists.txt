# Takes in the repository as GServer-v2 takes in its compiler.
cmake_minimum_required(VERSION 3.22)
project(Host LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)

add_subdirectory(../../../../.. gs2compiler EXCLUDE_FROM_ALL)
if(NOT EXISTS "${GS2COMPILER_INCLUDE_DIRECTORY}/GS2Context.h")
  message(FATAL_ERROR "GS2COMPILER_INCLUDE_DIRECTORY does not name the headers' folder")
endif()

add_executable(host host.cpp)
# Without this, warnings about the headers would not be shown.
set_target_properties(host PROPERTIES NO_SYSTEM_FROM_IMPORTED TRUE)
target_compile_options(host PRIVATE -Wall -Wextra -Werror -pedantic)
add_dependencies(host gs2compiler)
target_link_libraries(host gs2compiler)
if(STATIC)
  target_link_options(host PRIVATE -static)
endif()
