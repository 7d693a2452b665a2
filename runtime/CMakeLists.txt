# One shared library for each back end: core/ plus the folder of that name.

find_package(Threads REQUIRED)
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)

file(STRINGS include/warpwright.h abi REGEX "^#define WW_ABI ")
string(REGEX MATCH "[0-9]+" abi "${abi}")

foreach(backend IN LISTS WARPWRIGHT_BACKENDS)
  set(library warpwright-${backend})
  file(GLOB sources CONFIGURE_DEPENDS core/*.c ${backend}/*.c ${backend}/*.cpp ${backend}/*.cu)
  add_library(${library} SHARED ${sources} include/warpwright/launch.h)
  add_library(warpwright::${backend} ALIAS ${library})
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${backend} LINKER_LANGUAGE CXX SOVERSION ${abi})
  target_include_directories(${library} PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" PRIVATE .)
  target_link_libraries(${library} PRIVATE Threads::Threads m)
  # Calls within the library skip the PLT; they are on the path of every launch.
  target_link_options(${library} PRIVATE LINKER:-Bsymbolic-functions)
endforeach()

if(TARGET warpwright-cuda)
  # The library has its own copy of CUDA's runtime, so a program may link any other, in any way. CUB's functions are
  # hidden, or a program's calls of CUB might end up in that copy.
  set_target_properties(warpwright-cuda PROPERTIES CUDA_RUNTIME_LIBRARY Static CUDA_VISIBILITY_PRESET hidden)
  target_link_libraries(warpwright-cuda PUBLIC CUDA::toolkit)
endif()
