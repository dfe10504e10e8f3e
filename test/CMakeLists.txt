file(GLOB sources CONFIGURE_DEPENDS unit/Main.cpp unit/frontend/*.cpp unit/driver/*.cpp)
add_executable(jaot-unit-tests ${sources} ${PROJECT_SOURCE_DIR}/driver/packing/Packer.cpp
               ${PROJECT_SOURCE_DIR}/driver/packing/Compression.cpp)
target_compile_options(jaot-unit-tests PRIVATE -fexceptions -O0)
target_compile_definitions(jaot-unit-tests PRIVATE JAOT_JDK="${JAOT_JDK}")
target_link_libraries(jaot-unit-tests PRIVATE jaot-frontend jaot-jar jaot-unpacking)

# The runtime's are apart, because they map the VM's fixed spaces, which AddressSanitizer cannot allow.
file(GLOB sources CONFIGURE_DEPENDS unit/Main.cpp unit/runtime/*.cpp)
add_executable(jaot-runtime-tests ${sources})
target_compile_options(jaot-runtime-tests PRIVATE -fexceptions -O0)
target_link_libraries(jaot-runtime-tests PRIVATE jaot-runtime jaot-frontend)
target_link_options(jaot-runtime-tests PRIVATE -no-pie)

# Native methods for the programs that test JNI.
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
add_library(jaot-test-natives MODULE ${sources})
target_include_directories(jaot-test-natives SYSTEM PRIVATE ${JAOT_JDK}/include ${JAOT_JDK}/include/linux)
set_target_properties(jaot-test-natives PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
# Those of the command-line tests, which change the whole process.
add_library(jaot-test-process MODULE native/process/InProcess.cpp)
target_include_directories(jaot-test-process SYSTEM PRIVATE ${JAOT_JDK}/include ${JAOT_JDK}/include/linux)
set_target_properties(jaot-test-process PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)

# Pass plugins: the tests' own, and the lessons' example.
add_library(jaot-test-passes MODULE plugin/TestPasses.cpp)
add_library(jaot-example-pass MODULE ${PROJECT_SOURCE_DIR}/docs/lessons/MultiplyToShift.cpp)
foreach(plugin jaot-test-passes jaot-example-pass)
  target_include_directories(${plugin} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_compile_options(${plugin} PRIVATE -O0 -g0)
  set_target_properties(${plugin} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
endforeach()

add_subdirectory(fuzz)
