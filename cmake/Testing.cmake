# How the tests and the examples register with CTest.

# The words that go before a command that needs a GPU, so that it is skipped without one.
set(ON_GPU bash "${PROJECT_SOURCE_DIR}/tests/support/on_gpu.sh")

# warpwright_test(<label>.<name> <command>...): exit status 77 means skipped. The tool verifies its stages in each.
function(warpwright_test name)
  string(REGEX MATCH "^[^.]+" labels "${name}")
  if(name MATCHES "\\.(gpu|cuda)$")
    list(APPEND labels gpu)
  endif()
  add_test(NAME "${name}" COMMAND ${ARGN})
  set_tests_properties("${name}" PROPERTIES LABELS "${labels}" SKIP_RETURN_CODE 77 TIMEOUT 600
                                            ENVIRONMENT_MODIFICATION WARPWRIGHT_VERIFY=set:1)
endfunction()
