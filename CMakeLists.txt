cmake_minimum_required(VERSION 3.25)
include(cmake/Toolchain.cmake)
project(jaot VERSION 0.1.0 LANGUAGES C CXX ASM)
include(cmake/Settings.cmake)

add_subdirectory(frontend)
add_subdirectory(runtime)
<<<<<<< HEAD
add_subdirectory(codegen)
=======
add_subdirectory(codegen)
add_subdirectory(driver)
>>>>>>> 038996d (Add the jaot program with its run command)
add_subdirectory(test)
