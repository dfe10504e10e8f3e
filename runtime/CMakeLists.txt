# An object library, because natives register themselves and nothing else names their files.
glob_for_processor(sources *.cpp *.S)
add_shared_objects(jaot-runtime ${sources})
target_include_directories(jaot-runtime SYSTEM PUBLIC ${JAOT_JDK}/include ${JAOT_JDK}/include/linux)
find_package(asmjit REQUIRED)
target_link_libraries(jaot-runtime PUBLIC asmjit::asmjit)
precompile_standard_headers(jaot-runtime)

# Every executable carries these, and few run them.
set(seldom_run ${sources})
list(FILTER seldom_run INCLUDE REGEX "/runtime/(tools|library/early|library/management)/|/base/Log")
compile_for_size(${seldom_run})
