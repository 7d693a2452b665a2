cmake_minimum_required(VERSION 3.22)
project(app C CXX)
if(NOT WARPWRIGHT_BACKEND STREQUAL "cpu")
  enable_language(CUDA)
endif()
enable_testing()

find_package(warpwright REQUIRED)
warpwright_add_kernels(kernels SPECS scale.lua TESTS)

add_executable(app main.c)
target_link_libraries(app PRIVATE kernels)
