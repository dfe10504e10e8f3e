# The installed tree can be moved: lib/jaot is laid out as the build tree is, and bin/jaot is a relative link into it.
set(home lib/jaot)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME jaot)
set(built ${CMAKE_BINARY_DIR}/lib)
set(share ${CMAKE_BINARY_DIR}/share)

# jaot prints these from its tables of options.
function(add_printed_file path)
  cmake_path(GET path PARENT_PATH folder)
  add_custom_command(OUTPUT ${share}/${path} COMMAND ${CMAKE_COMMAND} -E make_directory ${share}/${folder}
                     COMMAND jaot ${ARGN} > ${share}/${path} DEPENDS jaot)
  set(printed ${printed} ${share}/${path} PARENT_SCOPE)
endfunction()
add_printed_file(man/man1/jaot.1 manual)
add_printed_file(bash-completion/completions/jaot completions bash)
add_printed_file(zsh/vendor-completions/_jaot completions zsh)
add_printed_file(fish/vendor_completions.d/jaot.fish completions fish)
add_printed_file(doc/jaot/copyright licenses)
add_custom_target(jaot-share ALL DEPENDS ${printed})

# An RPATH, unlike a RUNPATH, also serves the libraries that jaot loads, which need zlib.
set_target_properties(jaot PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/bundled")
target_link_options(jaot PRIVATE LINKER:--disable-new-dtags)
set_target_properties(jaot-compiler-for-plugins PROPERTIES INSTALL_RPATH ${LLVM_LIBRARY_DIR})
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/link)
file(CREATE_LINK ../${home}/bin/jaot ${CMAKE_BINARY_DIR}/link/jaot SYMBOLIC)

install(TARGETS jaot DESTINATION ${home}/bin)
install(FILES ${CMAKE_BINARY_DIR}/link/jaot DESTINATION bin)
install(TARGETS jaot-jit jaot-compiler jaot-compiler-for-plugins DESTINATION ${home}/lib)
install(TARGETS jvm DESTINATION ${home}/lib/server)
# As data, so that it is never stripped: executables take its symbols.
install(FILES $<TARGET_FILE:jaot-launcher> ${built}/jaot-report.html DESTINATION ${home}/lib)
install(FILES ${built}/jaot-explorer.html DESTINATION ${home}/lib OPTIONAL)
install(DIRECTORY ${built}/notices DESTINATION ${home}/lib)
install(DIRECTORY ${share}/ DESTINATION share)
install(DIRECTORY docs DESTINATION share/doc/jaot)
install(FILES README.md DESTINATION share/doc/jaot)

# Only the tarball has this component: all that jaot links with, but for the C library.
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES $<TARGET_FILE:jaot> RESOLVED_DEPENDENCIES_VAR libraries
       PRE_EXCLUDE_REGEXES "^lib[cm]\\.so" "^ld-linux")
  file(INSTALL ${libraries} DESTINATION ${CMAKE_INSTALL_PREFIX}/lib/jaot/lib/bundled FOLLOW_SYMLINK_CHAIN)
]] COMPONENT bundled EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/Packages.cmake)
set(CPACK_PACKAGE_DIRECTORY ${CMAKE_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "The jaot developers" CACHE STRING "The maintainer that the .deb names")
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE libc)
string(REGEX MATCH "[0-9.]+" CPACK_JAOT_LIBC "${libc}")
set(CPACK_JAOT_PROCESSOR ${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
