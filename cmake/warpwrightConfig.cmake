# find_package(warpwright [COMPONENTS tool cpu cuda]) gives warpwright_add_kernels, and those of the targets
# warpwright::tool, warpwright::cpu and warpwright::cuda that this copy has and this machine can use.

include("${CMAKE_CURRENT_LIST_DIR}/warpwright-cpu.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/warpwright-tool.cmake" OPTIONAL)
if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/warpwright-cuda.cmake")
  find_package(CUDAToolkit QUIET)
  if(CUDAToolkit_FOUND)
    include("${CMAKE_CURRENT_LIST_DIR}/warpwright-cuda.cmake")
  endif()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/WarpwrightAddKernels.cmake")

foreach(_warpwright_component IN LISTS warpwright_FIND_COMPONENTS)
  if(TARGET warpwright::${_warpwright_component})
    set(warpwright_${_warpwright_component}_FOUND TRUE)
  elseif(warpwright_FIND_REQUIRED_${_warpwright_component})
    set(warpwright_FOUND FALSE)
    set(warpwright_NOT_FOUND_MESSAGE "this warpwright has no component ${_warpwright_component}")
  endif()
endforeach()
