# Language standards, warnings and sanitizers for this project's own code, and the search for nvcc.
# Sets WARPWRIGHT_BACKENDS to the back ends that can be built.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)

# Sets `usable` to whether there is a CUDA compiler that will do, and says why one that is found will not.
function(_warpwright_check_cuda_compiler)
  set(usable FALSE PARENT_SCOPE)
  set(nvcc "${CMAKE_CUDA_COMPILER}")
  if(NOT nvcc)
    set(nvcc NOTFOUND)
    find_program(nvcc NAMES $ENV{CUDACXX} nvcc NO_CACHE)
  endif()
  if(NOT nvcc)
    return()
  endif()
  execute_process(COMMAND "${nvcc}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
  if(banner MATCHES "release ([0-9]+\\.[0-9]+)" AND CMAKE_MATCH_1 VERSION_LESS 12.5)
    message(WARNING "The cuda back end is left out: it needs CUDA 12.5 or later, "
                    "and ${nvcc} is of CUDA ${CMAKE_MATCH_1}.")
  elseif(NOT CMAKE_CUDA_COMPILER)
    message(WARNING "The cuda back end is left out: CMake cannot compile a program with ${nvcc}.")
  else()
    set(usable TRUE PARENT_SCOPE)
  endif()
endfunction()

set(WARPWRIGHT_BACKENDS cpu)
if(WARPWRIGHT_CUDA AND (PROJECT_IS_TOP_LEVEL OR CMAKE_CUDA_COMPILER_LOADED))
  include(CheckLanguage)
  check_language(CUDA)
  _warpwright_check_cuda_compiler()
  if(usable)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      # The generations at which the device headers change; later GPUs compile the last one's PTX.
      set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "GPU architectures to compile for")
    endif()
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
    list(APPEND WARPWRIGHT_BACKENDS cuda)
  endif()
endif()
set(WARPWRIGHT_BUILT_BACKENDS "${WARPWRIGHT_BACKENDS}" CACHE INTERNAL "For scripts that look at a build")

add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
if(WARPWRIGHT_WERROR)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C,CXX>:-Werror>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
endif()

if(WARPWRIGHT_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C,CXX>:-fsanitize=${WARPWRIGHT_SANITIZE};-fno-sanitize-recover=all;-fno-omit-frame-pointer;-g>")
  # These two need a library that clang leaves out when it links a program as C.
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fno-sanitize=function,vptr>")
  add_link_options("-fsanitize=${WARPWRIGHT_SANITIZE}")
endif()
