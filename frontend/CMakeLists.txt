file(GLOB sources CONFIGURE_DEPENDS *.cpp parse/*.cpp verify/*.cpp)
add_library(jaot-frontend OBJECT ${sources})

# A target of its own, because executables must not need libzip.
find_library(ZIP_LIBRARY zip REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS jar/*.cpp)
add_library(jaot-jar OBJECT ${sources} jar/ClassPath.h)
set_target_properties(jaot-jar PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(jaot-jar PUBLIC ${ZIP_LIBRARY})
