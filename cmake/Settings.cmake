set(CMAKE_CXX_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
find_path(JAOT_JDK include/jni.h PATHS /usr/lib/jvm/java-17-openjdk-* NO_DEFAULT_PATH REQUIRED
          DOC "The JDK whose jni.h is compiled against")

include_directories(${CMAKE_SOURCE_DIR})
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Werror;-Wno-missing-field-initializers;-Wno-invalid-offsetof>"
                    "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-strict-aliasing;-fwrapv;-ffp-contract=off>")
add_link_options(-fuse-ld=lld)

option(JAOT_CHECKS "Compile the VM's assertions in" OFF)
add_compile_definitions(JAOT_CHECKS=$<BOOL:${JAOT_CHECKS}>)

# Parsing these again for each file would be two fifths of the build.
function(precompile_standard_headers target)
  target_precompile_headers(${target} PRIVATE <algorithm> <atomic> <bit> <condition_variable> <cstring> <map> <mutex>
                            <optional> <set> <span> <string> <unordered_map> <vector> ${ARGN})
  target_compile_options(${target} PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
endfunction()
