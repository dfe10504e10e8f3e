# The compiler is a library of its own, loaded only when there is something to compile. It finds the runtime and the
# frontend in the program that loads it.
llvm_map_components_to_libnames(llvm_libraries orcjit passes plugins bitreader bitwriter linker x86codegen x86asmparser)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(jaot-compiler MODULE ${sources})
set_target_properties(jaot-compiler PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib
                                               VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(jaot-compiler SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_precompile_headers(jaot-compiler PRIVATE ir/Llvm.h)
# Nearly all of a compile's time is spent inside LLVM, so optimising this code harder would only slow our own build.
target_compile_options(jaot-compiler PRIVATE $<$<CONFIG:Release>:-O1 -g0> -fno-semantic-interposition
                                             "SHELL:-Xclang -fno-pch-timestamp")
# Executables carry this library, and find only the C library and their own zlib where they run.
target_link_libraries(jaot-compiler PRIVATE ${ZSTD_ARCHIVE} ${llvm_libraries} -static-libstdc++ -static-libgcc)
target_link_options(jaot-compiler PRIVATE LINKER:--exclude-libs,ALL,--gc-sections,--as-needed,-Bsymbolic-functions
                                          LINKER:-z,pack-relative-relocs,--build-id
                                          $<$<CONFIG:Release>:LINKER:--strip-all,--icf=all>)

# A pass plugin needs LLVM's symbols, which the library above hides. This one has the same code, and shares LLVM.
add_library(jaot-compiler-for-plugins MODULE $<TARGET_OBJECTS:jaot-compiler>)
set_target_properties(jaot-compiler-for-plugins PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib
                                                           LINKER_LANGUAGE CXX)
target_link_libraries(jaot-compiler-for-plugins PRIVATE LLVM)

# Cached object code is keyed by its IR and by the sources of everything that comes after the IR.
file(GLOB backend CONFIGURE_DEPENDS ir/* optimize/* lower/* target/* x86_64/* pipeline/*)
foreach(layout code/CompiledCode.h code/Entrypoints.def heap/Blocks.h model/Object.h memory/Layout.h threads/Thread.h)
  list(APPEND backend ${PROJECT_SOURCE_DIR}/runtime/${layout})
endforeach()
hash_sources(backend_hash ${backend})
set_source_files_properties(pipeline/ObjectCache.cpp PROPERTIES COMPILE_DEFINITIONS JAOT_BACKEND_HASH="${backend_hash}")
