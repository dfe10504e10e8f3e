set(CMAKE_CXX_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
set(JAOT_JDK /usr/lib/jvm/java-17-openjdk-amd64 CACHE PATH "The JDK whose jni.h is compiled against")

include_directories(${CMAKE_SOURCE_DIR})
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Werror;-Wno-missing-field-initializers;-Wno-invalid-offsetof>"
                    "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-strict-aliasing;-fwrapv;-ffp-contract=off>")
add_link_options(-fuse-ld=lld)
