# The interpreter needs clang's musttail and preserve_none, so clang is the default compiler.
set(CMAKE_C_COMPILER clang-22 CACHE STRING "C compiler")
set(CMAKE_CXX_COMPILER clang++-22 CACHE STRING "C++ compiler")
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1" CACHE STRING "Flags of the release build")

# Clones in different folders share objects. A precompiled header holds its clone's path, so ccache is told to hash a
# stand-in for it (see precompile_headers) and, by the depend mode, every header that went into it.
find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${CMAKE_SOURCE_DIR} CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1
      CCACHE_PCH_EXTSUM=1 CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()
