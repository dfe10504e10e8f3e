file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/jar/[^/]+$")
add_shared_objects(jaot-frontend ${sources})
precompile_standard_headers(jaot-frontend)

# A target of its own, because executables must not need zlib.
file(GLOB sources CONFIGURE_DEPENDS jar/*.cpp)
add_library(jaot-jar OBJECT ${sources})
target_link_libraries(jaot-jar PUBLIC ZLIB::ZLIB)
