# The page that `jaot explore` fills with data. Its libraries come from npm; see package.json.
find_program(NODE node)
set(page ${CMAKE_BINARY_DIR}/lib/jaot-explorer.html)
# A glob, so that installing the packages later makes CMake look again.
file(GLOB installed CONFIGURE_DEPENDS ${CMAKE_SOURCE_DIR}/node_modules/.package-lock.json)
if(NOT NODE OR NOT installed)
  message(WARNING "`jaot explore` will not work until Node.js is installed and `npm ci` has run in ${CMAKE_SOURCE_DIR}")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.js *.css *.html)
add_custom_command(OUTPUT ${page} COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_BINARY_DIR}/lib
                   COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/assemble.js ${page} DEPENDS ${sources} ${installed})
add_custom_target(jaot-explorer ALL DEPENDS ${page})
