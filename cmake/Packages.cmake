# CPack reads this once for each kind of package.
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Java virtual machine that compiles jars to native executables")

if(CPACK_GENERATOR STREQUAL DEB)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION java)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "It also runs programs as java does, and shows each step from bytecode to
machine code.")
  set(jdk "openjdk-17-jdk-headless | java17-sdk-headless | java21-sdk-headless | java25-sdk-headless")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${CPACK_JAOT_LIBC}), libssl3, zlib1g, ${jdk}")
  # For pass plugins.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libllvm22)
else()
  set(CPACK_PACKAGE_FILE_NAME jaot-${CPACK_PACKAGE_VERSION}-linux-${CPACK_JAOT_PROCESSOR})
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 tree)
  set(CPACK_INSTALL_CMAKE_PROJECTS ${tree} jaot jaot / ${tree} jaot bundled /)
endif()
