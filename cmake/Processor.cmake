# What is particular to a processor lies in folders with its name, such as runtime/arch/x86_64.
if(NOT IS_DIRECTORY ${CMAKE_SOURCE_DIR}/runtime/arch/${CMAKE_SYSTEM_PROCESSOR})
  message(FATAL_ERROR "jaot has not been ported to ${CMAKE_SYSTEM_PROCESSOR}; see docs/developing.md")
endif()
include_directories(${CMAKE_SOURCE_DIR}/runtime/arch/${CMAKE_SYSTEM_PROCESSOR}
                    ${CMAKE_SOURCE_DIR}/codegen/target/${CMAKE_SYSTEM_PROCESSOR})

# Sets `variable` to the matching files below the current folder, without those of other processors.
function(glob_for_processor variable)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  file(GLOB others RELATIVE ${CMAKE_SOURCE_DIR}/runtime/arch ${CMAKE_SOURCE_DIR}/runtime/arch/*)
  list(FILTER others EXCLUDE REGEX "\\.|^${CMAKE_SYSTEM_PROCESSOR}$")
  foreach(other IN LISTS others)
    list(FILTER files EXCLUDE REGEX "/${other}/[^/]+$")
  endforeach()
  set(${variable} ${files} PARENT_SCOPE)
endfunction()
