file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(jaot-unit-tests ${sources})
target_compile_options(jaot-unit-tests PRIVATE -fexceptions -O0)
target_link_libraries(jaot-unit-tests PRIVATE jaot-frontend jaot-jar)
