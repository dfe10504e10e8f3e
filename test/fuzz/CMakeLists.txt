# libFuzzer targets. They have their own instrumented copy of the front end, and are built only on request.
set(front ${CMAKE_SOURCE_DIR}/frontend)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${front}/*.cpp)
add_library(jaot-fuzzed OBJECT EXCLUDE_FROM_ALL ${sources} ../unit/frontend/Library.cpp)
target_compile_definitions(jaot-fuzzed PUBLIC JAOT_JDK="${JAOT_JDK}" _GLIBCXX_ASSERTIONS)
target_compile_options(jaot-fuzzed PUBLIC -O1 -fsanitize=fuzzer,address)
target_link_options(jaot-fuzzed PUBLIC -fsanitize=fuzzer,address)
target_link_libraries(jaot-fuzzed PUBLIC ${ZIP_LIBRARY})

foreach(name ClassFile Jar ModuleImage)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${name}Fuzzer.cpp)
  target_link_libraries(fuzz-${name} PRIVATE jaot-fuzzed)
endforeach()
