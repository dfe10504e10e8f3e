# AddressSanitizer wants the addresses at which the VM's spaces lie, so only the unit tests get it, with their own
# copy of the frontend. The VM gets UndefinedBehaviorSanitizer.
option(JAOT_SANITIZE "Build with sanitizers" OFF)
if(JAOT_SANITIZE)
  set(undefined -fsanitize=undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all)
  foreach(target jaot-frontend jaot-jar jaot-runtime jaot-driver-common jaot-unpacking jaot jaot-launcher
                 jaot-runtime-tests)
    target_compile_options(${target} PRIVATE ${undefined})
    target_link_options(${target} PRIVATE ${undefined})
  endforeach()

  target_sources(jaot-unit-tests PRIVATE $<TARGET_PROPERTY:jaot-frontend,SOURCES> $<TARGET_PROPERTY:jaot-jar,SOURCES>
                 $<TARGET_OBJECTS:jaot-unpacking>)
  set_target_properties(jaot-unit-tests PROPERTIES LINK_LIBRARIES "ZLIB::ZLIB;${ZSTD_ARCHIVE}")
  target_compile_options(jaot-unit-tests PRIVATE -fsanitize=address ${undefined})
  target_link_options(jaot-unit-tests PRIVATE -fsanitize=address ${undefined})
endif()
