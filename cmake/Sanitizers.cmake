# AddressSanitizer wants the addresses at which the VM's spaces lie, so only the unit tests get it, with their own
# copy of the frontend. The VM gets UndefinedBehaviorSanitizer.
option(JAOT_SANITIZE "Build with sanitizers" OFF)
if(JAOT_SANITIZE)
  set(undefined -fsanitize=undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all)
  foreach(target jaot-frontend jaot-jar jaot-runtime jaot-driver-common jaot-installation jaot-unpacking jaot
                 jaot-launcher jvm jaot-runtime-tests)
    target_compile_options(${target} PRIVATE ${undefined})
    target_link_options(${target} PRIVATE ${undefined})
  endforeach()
  # The program that hosts libjvm.so has no sanitizer's runtime.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.ubsan_standalone-${CMAKE_SYSTEM_PROCESSOR}.so
                  OUTPUT_VARIABLE ubsan OUTPUT_STRIP_TRAILING_WHITESPACE)
  cmake_path(GET ubsan PARENT_PATH ubsan_folder)
  target_link_options(jvm PRIVATE -shared-libsan LINKER:-rpath,${ubsan_folder})

  target_sources(jaot-unit-tests PRIVATE $<TARGET_PROPERTY:jaot-frontend,SOURCES> $<TARGET_PROPERTY:jaot-jar,SOURCES>
                 $<TARGET_OBJECTS:jaot-unpacking>)
  set_target_properties(jaot-unit-tests PROPERTIES LINK_LIBRARIES "ZLIB::ZLIB;${ZSTD_ARCHIVE}")
  target_compile_options(jaot-unit-tests PRIVATE -fsanitize=address ${undefined})
  target_link_options(jaot-unit-tests PRIVATE -fsanitize=address ${undefined})
endif()
