# A script: cmake -DNM=nm -DTARGET=kernels -DLIBRARY=libkernels.a -P WarpwrightCheckNames.cmake
# Fails if two modules of the library define the same C function. A linker would take the first.
cmake_policy(VERSION 3.22)

execute_process(COMMAND "${NM}" -g -P "${LIBRARY}" OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)

# A member starts with the line `LIBRARY[SPEC.cu.o]:`, and a function's line starts `NAME T`. Brackets and semicolons
# in the former would upset a list.
string(REGEX REPLACE "[^\n]*\\[([^\n]*)\\.(cu|cpp)\\.o\\]:\n" "/\\1\n" listing "${listing}")
string(REGEX REPLACE "[][;]" "_" listing "${listing}")
string(REPLACE "\n" ";" lines "${listing}")

set(clashes "")
foreach(line IN LISTS lines)
  if(line MATCHES "^/(.*)")
    set(spec "${CMAKE_MATCH_1}")
  elseif(line MATCHES "^([A-Za-z0-9_]+) T " AND NOT line MATCHES "^_Z")
    string(REGEX MATCH "^[^ ]+" name "${line}")
    if(DEFINED first_with_${name})
      string(APPEND clashes "\n  ${first_with_${name}} and ${spec} both define ${name}")
    else()
      set(first_with_${name} "${spec}")
    endif()
  endif()
endforeach()

if(clashes)
  message(FATAL_ERROR "warpwright_add_kernels(${TARGET}): each kernel, set and spec needs a name of its own:"
                      "${clashes}")
endif()
