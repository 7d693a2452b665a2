# The tool, the runtime's two back ends, the examples and the tests. The build folder has the layout of an installed
# copy (bin/, lib/, include/), because the tool finds the runtime relative to its own executable.
cmake_minimum_required(VERSION 3.22)
project(warpwright VERSION 0.1.0 DESCRIPTION "Writes plain CUDA C from kernel specs" LANGUAGES C CXX)

option(WARPWRIGHT_GENERATOR "Build the tool; without it, the examples and the benchmark use generated/" ON)
option(WARPWRIGHT_LUAJIT "Embed LuaJIT in place of Lua 5.4" OFF)
option(WARPWRIGHT_CUDA "Build the cuda back end if nvcc is found" ON)
option(WARPWRIGHT_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(WARPWRIGHT_BENCH "Build the benchmark, which needs the cuda back end" ${PROJECT_IS_TOP_LEVEL})
include(CMakeDependentOption)
cmake_dependent_option(WARPWRIGHT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} WARPWRIGHT_GENERATOR OFF)
option(WARPWRIGHT_WERROR "Treat compiler warnings as errors" OFF)
set(WARPWRIGHT_SANITIZE "" CACHE STRING "Sanitizers for C and C++ code, such as address,undefined or thread")

include(cmake/Compilers.cmake)
include(cmake/WarpwrightAddKernels.cmake)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
if(PROJECT_IS_TOP_LEVEL)
  enable_testing()
endif()

# For the examples, tests and benchmark to pass to warpwright_add_kernels.
set(WARPWRIGHT_SPECS "${PROJECT_SOURCE_DIR}/specs")
set(WARPWRIGHT_PREGENERATED "")

add_subdirectory(runtime)
if(WARPWRIGHT_GENERATOR)
  add_subdirectory(generator)
else()
  set(WARPWRIGHT_PREGENERATED "${PROJECT_SOURCE_DIR}/generated")
endif()

if(WARPWRIGHT_EXAMPLES AND (TARGET warpwright OR NOT WARPWRIGHT_GENERATOR))
  file(GLOB examples CONFIGURE_DEPENDS examples/*/CMakeLists.txt)
  foreach(example IN LISTS examples)
    cmake_path(GET example PARENT_PATH folder)
    add_subdirectory("${folder}")
  endforeach()
endif()
if(WARPWRIGHT_TESTS)
  add_subdirectory(tests)
endif()
if(WARPWRIGHT_BENCH AND TARGET warpwright::cuda AND EXISTS "${PROJECT_SOURCE_DIR}/tests/bench/CMakeLists.txt")
  add_subdirectory(tests/bench)
endif()
