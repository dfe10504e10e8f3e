file(GLOB sources CONFIGURE_DEPENDS *.cpp parse/*.cpp verify/*.cpp)
add_library(jaot-frontend OBJECT ${sources})

# A target of its own, because executables must not need zlib.
file(GLOB sources CONFIGURE_DEPENDS jar/*.cpp)
add_library(jaot-jar OBJECT ${sources})
target_link_libraries(jaot-jar PUBLIC ZLIB::ZLIB)
