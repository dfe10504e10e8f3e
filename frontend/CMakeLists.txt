file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(jaot-frontend OBJECT ${sources})
