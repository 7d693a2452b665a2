# warpwright_add_kernels(<target> SPECS <spec>...
#                        [BACKEND cuda|cpu]           the default is cuda
#                        [PREGENERATED <folder>]      compile the output committed there; the tool is not needed
#                        [INCLUDE_DIRS <folder>...]   -I, for `require` and `include`
#                        [DEFINES <NAME=VALUE>...]    -D
#                        [FLAGS <flag>...]            other flags of the tool, such as --locks constant
#                        [TESTS])                     a CTest test <target>.<spec> for each spec's test blocks
#
# Makes a static library of the specs' kernels. Linking to it brings their headers and the runtime.
# This file uses only the targets warpwright::tool, ::cpu and ::cuda, so it serves a build tree and an installed copy.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22)

function(warpwright_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "TESTS" "BACKEND;PREGENERATED" "SPECS;INCLUDE_DIRS;DEFINES;FLAGS")
  if(NOT arg_BACKEND)
    set(arg_BACKEND cuda)
  endif()
  _warpwright_check_arguments()

  set(work "${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels")
  set(output "${work}")
  if(arg_PREGENERATED)
    cmake_path(ABSOLUTE_PATH arg_PREGENERATED OUTPUT_VARIABLE output)
  endif()
  file(MAKE_DIRECTORY "${work}")

  add_library(${target} STATIC)
  target_link_libraries(${target} PUBLIC warpwright::${arg_BACKEND})
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${output}>" PRIVATE ${arg_INCLUDE_DIRS})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CUDA_RUNTIME_LIBRARY Shared)

  set(flags ${arg_FLAGS})
  foreach(folder IN LISTS arg_INCLUDE_DIRS)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND flags -I "${folder}")
  endforeach()
  foreach(define IN LISTS arg_DEFINES)
    list(APPEND flags -D "${define}")
  endforeach()

  foreach(spec IN LISTS arg_SPECS)
    cmake_path(ABSOLUTE_PATH spec NORMALIZE)
    cmake_path(GET spec STEM LAST_ONLY module)
    cmake_path(GET spec PARENT_PATH spec_folder)
    target_include_directories(${target} PRIVATE "${spec_folder}")
    if(NOT arg_PREGENERATED)
      _warpwright_generate("${spec}" "${output}" "${module}" ${flags})
    endif()
    _warpwright_compile(${target} ${arg_BACKEND} "${output}/${module}.cu" "${work}")
    if(arg_TESTS)
      set(where "$<$<STREQUAL:${arg_BACKEND},cuda>:--gpu>")
      add_test(NAME "${target}.${module}" COMMAND warpwright::tool test "${spec}" ${flags} ${where} COMMAND_EXPAND_LISTS)
    endif()
  endforeach()
endfunction()

function(_warpwright_check_arguments)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(arg_UNPARSED_ARGUMENTS)
    set(fault "unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT arg_SPECS)
    set(fault "SPECS names no spec")
  elseif(NOT arg_BACKEND MATCHES "^(cpu|cuda)$")
    set(fault "BACKEND is cuda or cpu, not ${arg_BACKEND}")
  elseif(NOT TARGET warpwright::${arg_BACKEND})
    set(fault "this warpwright has no cuda back end; say BACKEND cpu, or build it where nvcc is found")
  elseif(arg_BACKEND STREQUAL "cuda" AND NOT "CUDA" IN_LIST languages)
    set(fault "the cuda back end needs CUDA among the project's languages")
  elseif(arg_BACKEND STREQUAL "cpu" AND NOT "CXX" IN_LIST languages)
    set(fault "the cpu back end needs CXX among the project's languages")
  elseif(NOT TARGET warpwright::tool AND (arg_TESTS OR NOT arg_PREGENERATED))
    set(fault "this warpwright was built without the tool, so it needs PREGENERATED and cannot run TESTS")
  else()
    return()
  endif()
  message(FATAL_ERROR "warpwright_add_kernels(${target}): ${fault}")
endfunction()

function(_warpwright_generate spec output module)
  # A tuning file that does not exist yet is in no depfile; the glob notices its arrival.
  cmake_path(REPLACE_EXTENSION spec LAST_ONLY .tuning.lua OUTPUT_VARIABLE tuning)
  file(GLOB tuning CONFIGURE_DEPENDS "${tuning}")
  # The tool leaves a file alone if its text is the same. The source is touched so that Make sees the rule as done;
  # the header is not, so that the code which includes it is not rebuilt.
  add_custom_command(
    OUTPUT "${output}/${module}.cu"
    BYPRODUCTS "${output}/${module}.h"
    COMMAND warpwright::tool generate "${spec}" -o "${output}" --depfile "${output}/${module}.d" ${ARGN}
    COMMAND "${CMAKE_COMMAND}" -E touch "${output}/${module}.cu"
    DEPENDS "${spec}" ${tuning} "$<TARGET_FILE:warpwright::tool>"
    DEPFILE "${output}/${module}.d"
    COMMENT "Generating ${module}.cu"
    VERBATIM)
endfunction()

function(_warpwright_compile target backend source work)
  if(backend STREQUAL "cuda")
    target_sources(${target} PRIVATE "${source}")
    target_compile_features(${target} PRIVATE cuda_std_17)
    return()
  endif()
  # A source file has one language for all targets in a folder, so the C++ compiler gets the .cu through a wrapper.
  cmake_path(GET source FILENAME name)
  set(wrapper "${work}/${name}.cpp")
  file(CONFIGURE OUTPUT "${wrapper}" CONTENT "#include \"@source@\"\n" @ONLY)
  set_source_files_properties("${wrapper}" PROPERTIES OBJECT_DEPENDS "${source}")
  target_sources(${target} PRIVATE "${wrapper}")
  target_compile_features(${target} PRIVATE cxx_std_17)
endfunction()
