file(GLOB sources CONFIGURE_DEPENDS common/*.cpp)
add_shared_objects(jaot-driver-common ${sources})
compile_for_size(${sources})
find_package(nlohmann_json 3.11 REQUIRED)
target_link_libraries(jaot-driver-common PUBLIC nlohmann_json::nlohmann_json)
target_include_directories(jaot-driver-common SYSTEM PRIVATE ${JAOT_JDK}/include ${JAOT_JDK}/include/linux)

# Finding the JDK and jaot's other parts, which an executable has no need to do.
set(installation setup/Cache.cpp setup/Installation.cpp setup/Jdk.cpp)
list(TRANSFORM installation PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
add_shared_objects(jaot-installation ${installation})

# What java does with its arguments, which an executable does too when it stands in for bin/java.
set(command_line setup/ArgumentFile.cpp setup/CommandLine.cpp setup/JavaCommand.cpp setup/OptionTable.cpp)
list(TRANSFORM command_line PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
add_library(jaot-command-line OBJECT ${command_line})
compile_for_size(${command_line})

add_library(jaot-unpacking OBJECT packing/ClassStreams.cpp packing/Pack.cpp)
target_link_libraries(jaot-unpacking PUBLIC ${ZSTD_ARCHIVE})

# A program that holds the VM. Its soname makes the JDK's native libraries take it for libjvm.so, and its symbols
# are exported for them and for the compiler's library. Its private libstdc++ must not replace a library's own.
function(add_vm_program name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  set(exports ${CMAKE_SOURCE_DIR}/runtime/library/jni/Exports.map)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE jaot-command-line jaot-driver-common jaot-unpacking jaot-runtime jaot-frontend)
  target_link_options(${name} PRIVATE -no-pie -static-libstdc++ -static-libgcc
                      LINKER:-soname=libjvm.so,--export-dynamic,--exclude-libs=ALL,--version-script=${exports}
                      LINKER:--build-id=fast,--as-needed)
  precompile_standard_headers(${name} <filesystem>)
  set_target_properties(${name} PROPERTIES LINK_DEPENDS ${exports})
endfunction()

add_vm_program(jaot commands)
file(GLOB sources CONFIGURE_DEPENDS build/*.cpp explore/*.cpp inspect/*.cpp setup/*.cpp trace/*.cpp packing/Packer.cpp
     packing/Compression.cpp packing/StoredZip.cpp)
list(REMOVE_ITEM sources ${installation} ${command_line})
target_sources(jaot PRIVATE ${sources})
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
target_link_libraries(jaot PRIVATE jaot-installation jaot-jar OpenSSL::Crypto ZLIB::ZLIB)
# dtl 1.20 has an ill-formed member that nothing instantiates.
set_source_files_properties(inspect/CompiledText.cpp PROPERTIES COMPILE_OPTIONS
                            "-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20")
set_source_files_properties(setup/Installation.cpp PROPERTIES COMPILE_DEFINITIONS JAOT_VERSION="${PROJECT_VERSION}")
set_source_files_properties(build/Sbom.cpp PROPERTIES COMPILE_DEFINITIONS JAOT_LLVM_VERSION="${LLVM_PACKAGE_VERSION}")
file(GLOB packing CONFIGURE_DEPENDS packing/*)
hash_sources(packing_hash ${packing})
set_source_files_properties(build/JdkFiles.cpp PROPERTIES COMPILE_DEFINITIONS JAOT_PACKING_HASH="${packing_hash}")
configure_file(build/report.html ${CMAKE_BINARY_DIR}/lib/jaot-report.html COPYONLY)

add_vm_program(jaot-launcher launcher)
set_target_properties(jaot-launcher PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
# An executable's debug information is that of its Java code.
set(placeholders ${CMAKE_CURRENT_SOURCE_DIR}/launcher/Placeholders.ld)
target_link_options(jaot-launcher PRIVATE LINKER:--script=${placeholders},--strip-debug,--gc-sections,--icf=safe)
set_property(TARGET jaot-launcher APPEND PROPERTY LINK_DEPENDS ${placeholders})
# What a start runs lies together: the constructors of globals, and the functions of a list. `./dev start-order` makes
# that from the map, and a name that has gone is harmless.
set(order ${CMAKE_CURRENT_SOURCE_DIR}/launcher/FirstUse.txt)
target_link_options(jaot-launcher PRIVATE LINKER:--symbol-ordering-file=${order},--no-warn-symbol-ordering
                    LINKER:-z,keep-text-section-prefix,-Map=${CMAKE_CURRENT_BINARY_DIR}/jaot-launcher.map)
set_property(TARGET jaot-launcher APPEND PROPERTY LINK_DEPENDS ${order})
# The names of the C++ libraries' templates, of type information and of `concat` would take 0.8 MB of each executable.
set(unnamed "_ZNSt*" "_ZNKSt*" "_ZZNSt*" "_ZSt*" "_ZN9__gnu*" "_ZT[ISV]*" "_Z*N8nlohmann*" "_ZNK8nlohmann*"
            "_Z*N4jaot6concat*")
list(TRANSFORM unnamed PREPEND --strip-symbol=)
add_custom_command(TARGET jaot-launcher POST_BUILD VERBATIM
                   COMMAND ${CMAKE_OBJCOPY} --wildcard ${unnamed} $<TARGET_FILE:jaot-launcher>)

# The VM for other programs to host.
add_library(jvm SHARED library/CreateJavaVm.cpp)
target_link_libraries(jvm PRIVATE jaot-installation jaot-driver-common jaot-runtime jaot-frontend)
target_link_options(jvm PRIVATE -static-libstdc++ -static-libgcc LINKER:-Bsymbolic,--exclude-libs=ALL,-z,defs
                    LINKER:--version-script=${CMAKE_SOURCE_DIR}/runtime/library/jni/Exports.map)
set_target_properties(jvm PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/server)
