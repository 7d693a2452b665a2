# run.sh builds and runs the fuzzer. Inputs that once strained the tool are kept in findings/, and replayed.

if(WARPWRIGHT_SANITIZE MATCHES fuzzer-no-link)
  add_executable(fuzz-spec fuzz_spec.c mutate.c)
  target_link_libraries(fuzz-spec PRIVATE warpwright-generator)
  target_link_options(fuzz-spec PRIVATE -fsanitize=fuzzer)
endif()

warpwright_test(fuzz.findings bash "${CMAKE_CURRENT_SOURCE_DIR}/replay.sh" "${TOOL}")
