# libFuzzer targets. They have their own instrumented copy of the front end, and are built only on request.
set(front ${CMAKE_SOURCE_DIR}/frontend)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${front}/*.cpp)
add_library(jaot-fuzzed OBJECT EXCLUDE_FROM_ALL ${sources} ../unit/frontend/Library.cpp)
target_compile_definitions(jaot-fuzzed PUBLIC JAOT_JDK="${JAOT_JDK}" _GLIBCXX_ASSERTIONS)
target_compile_options(jaot-fuzzed PUBLIC -O1 -fsanitize=fuzzer,address)
target_link_options(jaot-fuzzed PUBLIC -fsanitize=fuzzer,address)
target_link_libraries(jaot-fuzzed PUBLIC ZLIB::ZLIB)

foreach(name ClassFile Jar ModuleImage Options)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${name}Fuzzer.cpp)
  target_link_libraries(fuzz-${name} PRIVATE jaot-fuzzed)
endforeach()
set(driver ${CMAKE_SOURCE_DIR}/driver)
target_sources(fuzz-Options PRIVATE ${driver}/setup/ArgumentFile.cpp ${driver}/common/Files.cpp
               ${driver}/common/Messages.cpp ${driver}/common/Spelling.cpp ${driver}/common/TieringOption.cpp
               ${driver}/common/VmOptionTable.cpp)

# This one holds a VM, whose spaces lie where AddressSanitizer wants its own, so it has UndefinedBehaviorSanitizer.
file(GLOB instrumented CONFIGURE_DEPENDS ${CMAKE_SOURCE_DIR}/codegen/translate/*.cpp)
add_executable(fuzz-Translator EXCLUDE_FROM_ALL TranslatorFuzzer.cpp ${instrumented}
               $<TARGET_PROPERTY:jaot-frontend,SOURCES>
               "$<FILTER:$<TARGET_OBJECTS:jaot-compiler>,EXCLUDE,/(translate|library)/[^/]+$>")
set(sanitizers -fsanitize=fuzzer,undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all)
target_include_directories(fuzz-Translator SYSTEM PRIVATE $<TARGET_PROPERTY:jaot-compiler,INCLUDE_DIRECTORIES>)
target_compile_definitions(fuzz-Translator PRIVATE JAOT_JDK="${JAOT_JDK}" _GLIBCXX_ASSERTIONS)
target_compile_options(fuzz-Translator PRIVATE -O1 ${sanitizers})
precompile_headers(fuzz-Translator <codegen/ir/Llvm.h>)
target_link_libraries(fuzz-Translator PRIVATE jaot-installation jaot-driver-common jaot-runtime
                      $<TARGET_PROPERTY:jaot-compiler,LINK_LIBRARIES>)
target_link_options(fuzz-Translator PRIVATE ${sanitizers} -no-pie LINKER:-soname=libjvm.so,--export-dynamic)
