# The compiler is a library of its own, loaded only when there is something to compile. It finds the runtime and the
# frontend in the program that loads it.
llvm_map_components_to_libnames(llvm_libraries orcjit passes plugins bitreader bitwriter linker
                                ${LLVM_NATIVE_ARCH}CodeGen ${LLVM_NATIVE_ARCH}AsmParser)

glob_for_processor(sources *.cpp)
add_library(jaot-compiler MODULE ${sources})
set_target_properties(jaot-compiler PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib
                                               VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(jaot-compiler SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
precompile_headers(jaot-compiler <codegen/ir/Llvm.h>)
# Nearly all of a compile's time is spent inside LLVM, so optimising this code harder would only slow our own build.
target_compile_options(jaot-compiler PRIVATE $<$<CONFIG:Release>:-O1 -g0> -fno-semantic-interposition)

# What executables carry: the JIT alone, without the passes that only a user could name. Nothing in it
# catches an exception, so it has no unwind tables either.
add_library(jaot-jit MODULE
            "$<FILTER:$<TARGET_OBJECTS:jaot-compiler>,EXCLUDE,/(aot/|inspect/|PassLoading|library/Compiler)>")
set(no_unwinding ${CMAKE_CURRENT_SOURCE_DIR}/library/NoUnwinding.ld)
set_target_properties(jaot-jit PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib LINKER_LANGUAGE CXX
                                          LINK_DEPENDS ${no_unwinding})
target_link_options(jaot-jit PRIVATE LINKER:--script=${no_unwinding})

# Where an executable runs, it finds only the C library and its own zlib.
foreach(library jaot-compiler jaot-jit)
  target_link_libraries(${library} PRIVATE ${ZSTD_ARCHIVE} ${llvm_libraries} -static-libstdc++ -static-libgcc)
  target_link_options(${library} PRIVATE LINKER:--exclude-libs,ALL,--gc-sections,--as-needed,-Bsymbolic-functions
                                         LINKER:-z,pack-relative-relocs,--build-id
                                         $<$<CONFIG:Release>:LINKER:--strip-all,--icf=all>)
endforeach()

# A pass plugin needs LLVM's symbols, which the libraries above hide. This one has the same code, and shares LLVM.
add_library(jaot-compiler-for-plugins MODULE $<TARGET_OBJECTS:jaot-compiler>)
set_target_properties(jaot-compiler-for-plugins PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib
                                                           LINKER_LANGUAGE CXX)
target_link_libraries(jaot-compiler-for-plugins PRIVATE LLVM)

# Cached object code is keyed by its IR, and by the sources of the back end that turns IR into it. That is every folder
# but those that run before the IR is complete or after the object is. Checked and release builds share the cache, so
# neither the back end's code nor a layout that it reads may depend on whether checks are enabled.
glob_for_processor(backend *.cpp)
list(FILTER backend EXCLUDE REGEX "/codegen/(translate|link|aot|inspect|library)/[^/]+$")
hash_sources(backend_hash ${backend})
set_source_files_properties(pipeline/ObjectCache.cpp PROPERTIES COMPILE_DEFINITIONS JAOT_BACKEND_HASH="${backend_hash}")
