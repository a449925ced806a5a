# The target `gs2compiler`: the C library as cargo builds it, the C++ headers over it, and fmt.
# With this, the repository stands in for gs2-parser in a CMake project; see docs/embedding.md.
cmake_minimum_required(VERSION 3.22)
project(Bytewright LANGUAGES CXX)

# Each is the lower-case end of a `GS2_MODE_` constant in gs2compiler.h.
set(modes compat corrected official)
list(JOIN modes ", " mode_names)
set(GS2COMPILER_MODE compat CACHE STRING "The code that GS2Context gives: ${mode_names}")
set_property(CACHE GS2COMPILER_MODE PROPERTY STRINGS ${modes})
if(NOT GS2COMPILER_MODE IN_LIST modes)
  message(FATAL_ERROR "GS2COMPILER_MODE is '${GS2COMPILER_MODE}', but must be one of: ${mode_names}")
endif()
string(TOUPPER "GS2_MODE_${GS2COMPILER_MODE}" mode_constant)

set(GS2COMPILER_RUST_TARGET "" CACHE STRING "Rust's name for the platform, when cross-compiling")

find_program(GS2COMPILER_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin")
if(NOT GS2COMPILER_CARGO)
  message(FATAL_ERROR "gs2compiler is written in Rust, and cargo was not found: install Rust, or set GS2COMPILER_CARGO")
endif()

# STATIC is GServer-v2's name for the choice.
if(STATIC OR (NOT DEFINED STATIC AND NOT BUILD_SHARED_LIBS))
  set(linkage STATIC)
  set(crate_type staticlib)
else()
  set(linkage SHARED)
  set(crate_type cdylib)
endif()

if(CMAKE_BUILD_TYPE STREQUAL "Debug")
  set(profile dev)
  set(profile_folder debug)
else()
  set(profile release)
  set(profile_folder release)
endif()

set(cargo_folder "${CMAKE_CURRENT_BINARY_DIR}/cargo")
cmake_path(APPEND cargo_folder ${GS2COMPILER_RUST_TARGET} ${profile_folder} OUTPUT_VARIABLE built)
if(WIN32 AND linkage STREQUAL "SHARED")
  set(library "${built}/gs2compiler.dll")
  if(MSVC)
    set(import_library "${library}.lib")
  else()
    set(import_library "${built}/libgs2compiler.dll.a")
  endif()
else()
  set(library "${built}/${CMAKE_${linkage}_LIBRARY_PREFIX}gs2compiler${CMAKE_${linkage}_LIBRARY_SUFFIX}")
  set(import_library "")
endif()

# Cargo runs in every build, as only it knows what is out of date. Naming one crate type lets it
# optimise across crates.
add_custom_target(gs2compiler_cargo ALL
  COMMAND "${GS2COMPILER_CARGO}" rustc --locked --package bytewright-capi
    --crate-type ${crate_type} --profile ${profile} --target-dir "${cargo_folder}"
    "$<$<BOOL:${GS2COMPILER_RUST_TARGET}>:--target=${GS2COMPILER_RUST_TARGET}>"
  BYPRODUCTS "${library}" ${import_library}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)

# Windows looks for a DLL beside the program.
if(import_library AND CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  add_custom_command(TARGET gs2compiler_cargo POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${library}" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
    VERBATIM)
endif()

add_library(gs2compiler ${linkage} IMPORTED GLOBAL)
add_dependencies(gs2compiler gs2compiler_cargo)
set_target_properties(gs2compiler PROPERTIES
  IMPORTED_LOCATION "${library}"
  IMPORTED_IMPLIB "${import_library}"
  IMPORTED_NO_SONAME TRUE)

set(GS2COMPILER_INCLUDE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/crates/capi/include")
if(NOT PROJECT_IS_TOP_LEVEL)
  set(GS2COMPILER_INCLUDE_DIRECTORY "${GS2COMPILER_INCLUDE_DIRECTORY}" PARENT_SCOPE)
endif()
target_include_directories(gs2compiler INTERFACE "${GS2COMPILER_INCLUDE_DIRECTORY}")
target_compile_definitions(gs2compiler INTERFACE GS2COMPILER_MODE=${mode_constant})
target_compile_features(gs2compiler INTERFACE cxx_std_17)

# What Rust's standard library needs from the system.
find_package(Threads REQUIRED)
target_link_libraries(gs2compiler INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
if(WIN32)
  target_link_libraries(gs2compiler INTERFACE bcrypt dbghelp ntdll ole32 userenv ws2_32)
endif()

# Nothing here uses fmt, but GServer-v2 has no other source of it.
if(NOT TARGET fmt::fmt)
  find_package(fmt 8 QUIET)
endif()
if(NOT TARGET fmt::fmt)
  include(FetchContent)
  FetchContent_Declare(fmt
    GIT_REPOSITORY https://github.com/fmtlib/fmt.git
    GIT_TAG 40626af88bd7df9a5fb80be7b25ac85b122d6c21) # 11.2.0
  FetchContent_MakeAvailable(fmt)
endif()
# A system's fmt is often a shared library only, which a program linked with `-static` cannot use.
if(linkage STREQUAL "STATIC")
  target_link_libraries(gs2compiler INTERFACE fmt::fmt-header-only)
else()
  target_link_libraries(gs2compiler INTERFACE fmt::fmt)
endif()
