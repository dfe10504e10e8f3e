set(CMAKE_CXX_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
file(GLOB debian_jdks /usr/lib/jvm/java-17-openjdk-*)
list(POP_FRONT debian_jdks debian_jdk)
set(JAOT_JDK "${debian_jdk}" CACHE PATH "The JDK whose jni.h is compiled against")

include_directories(${CMAKE_SOURCE_DIR})
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Werror;-Wno-missing-field-initializers;-Wno-invalid-offsetof>"
                    "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-strict-aliasing;-fwrapv;-ffp-contract=off>")
# The linker orders the launcher's functions one by one.
add_compile_options(-ffunction-sections)
add_link_options(-fuse-ld=lld)

# An object from ccache may have been compiled in another clone, so it names its sources from the root.
add_compile_options(-ffile-prefix-map=${CMAKE_SOURCE_DIR}/= -fdebug-compilation-dir=.)

# CMake would also pass the header's own absolute path, which ccache would hash.
set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -Xclang -include-pch -Xclang <PCH_FILE>)
# The headers are given as <path>.
function(precompile_headers target)
  target_precompile_headers(${target} PRIVATE ${ARGN})
  target_compile_options(${target} PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/cmake_pch.hxx.pch.sum "${ARGN}")
endfunction()

# Parsing these again for each file would be two fifths of the build.
function(precompile_standard_headers target)
  precompile_headers(${target} <algorithm> <atomic> <bit> <condition_variable> <cstring> <map> <mutex> <optional> <set>
                     <span> <string> <unordered_map> <vector> ${ARGN})
endfunction()

# An object library that goes into both the programs and libjvm.so. With these options the interpreter's handlers are
# the same instructions as in a program's own code; only the use of a C++ thread-local takes one more.
function(add_shared_objects target)
  add_library(${target} OBJECT ${ARGN})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET protected)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition -ftls-model=initial-exec)
endfunction()

# Precompiled headers fit only the options that they were made with.
function(compile_for_size)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Oz> SKIP_PRECOMPILE_HEADERS ON)
endfunction()
