cmake_minimum_required(VERSION 3.25)
project(marrow LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(MARROW_LIBRARIES /usr CACHE PATH "Prefix that holds Eigen, tinygltf, nlohmann json, nanoflann and doctest")
option(MARROW_FOR_PYTHON "Build the library that training calls")
option(MARROW_FUZZER "Build libFuzzer's program in place of the tests")

# Sets `precompiled` to the path of the common headers, precompiled with these flags.
function(precompile)
  execute_process(
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/precompile.sh ${MARROW_LIBRARIES} ${CMAKE_CXX_COMPILER} -std=c++20 ${ARGN}
            -isystem ${MARROW_LIBRARIES}/include -isystem ${MARROW_LIBRARIES}/include/eigen3
    OUTPUT_VARIABLE precompiled OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  return(PROPAGATE precompiled)
endfunction()

add_compile_options(-Wall -Wextra -Werror)
if(EMSCRIPTEN)
  # Eigen vectorises for WASM only through Emscripten's SSE emulation.
  set(wasm_flags -msimd128 -msse4.2 -fwasm-exceptions)
  add_compile_options(${wasm_flags})
elseif(CMAKE_BUILD_TYPE STREQUAL Sanitized)
  separate_arguments(flags UNIX_COMMAND ${CMAKE_CXX_FLAGS_SANITIZED})
  precompile(${flags})
  add_compile_options("SHELL:-include-pch \"${precompiled}\"")
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS wasm/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/wasm/bindings/")
if(MARROW_FOR_PYTHON)
  # Training follows no video and discovers no rig.
  list(FILTER core_sources EXCLUDE REGEX "/wasm/(discovery/|solver/|video/|pipeline/evidence)")
  # Its time goes into these folders. The others would take most of the build's, and are not optimised.
  set(analysis "/wasm/(geometry|volume|anatomy|recognition|skeleton|skin|separation|accessories|tokens)/")
  set(analysis_sources ${core_sources})
  list(FILTER analysis_sources INCLUDE REGEX ${analysis})
  list(FILTER core_sources EXCLUDE REGEX ${analysis})
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()
add_library(marrow_core STATIC ${core_sources})
target_include_directories(marrow_core PUBLIC wasm)
target_include_directories(marrow_core SYSTEM PUBLIC ${MARROW_LIBRARIES}/include ${MARROW_LIBRARIES}/include/eigen3)

if(EMSCRIPTEN)
  add_executable(marrow wasm/bindings/js/arrays.cpp wasm/bindings/js/module.cpp)
  target_link_libraries(marrow PRIVATE marrow_core embind)
  # JSON handling, coroutines and choreography are much of the code and little of the time.
  set(compact_sources ${core_sources})
  list(FILTER compact_sources INCLUDE REGEX
    "/wasm/((gltf|asset|budget|formats|pipeline|animation/moves)/|.*/(bone_map|hands|landmarks|animal|standing|neutral|orientation|recognise|recording)\\.cpp$)")
  list(FILTER compact_sources EXCLUDE REGEX "/(accessor|bake|obj|packed|polygon|splats|stl|table|text|vertex_transform|written_set)\\.cpp$")
  precompile(-O3 -DNDEBUG ${wasm_flags})
  set_source_files_properties(${core_sources} PROPERTIES COMPILE_OPTIONS "-include-pch;${precompiled}")
  precompile(-Oz -DNDEBUG ${wasm_flags})
  set_source_files_properties(${compact_sources} wasm/bindings/js/module.cpp PROPERTIES
    COMPILE_OPTIONS "-Oz;-include-pch;${precompiled}")
  target_link_options(marrow PRIVATE
    -fwasm-exceptions
    -sEXPORT_ES6
    -sENVIRONMENT=web,worker # no Node imports for bundlers to trip on; under Node, web/ passes the binary in
    -sINCOMING_MODULE_JS_API=wasmBinary,printErr
    -sALLOW_MEMORY_GROWTH
    -sMAXIMUM_MEMORY=4GB
    -sSTACK_SIZE=1MB # the default overflows in Eigen's sparse LDLT
    -sDYNAMIC_EXECUTION=0 # runs under a content security policy without unsafe-eval
    -sFILESYSTEM=0)

  add_executable(declarations wasm/bindings/js/declarations.cpp)
  target_include_directories(declarations SYSTEM PRIVATE $<TARGET_PROPERTY:marrow_core,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_options(declarations PRIVATE -O0)
  target_link_options(declarations PRIVATE -O1 -fwasm-exceptions)
  set_target_properties(declarations PROPERTIES SUFFIX .cjs)
  add_custom_command(TARGET declarations POST_BUILD COMMAND node declarations.cjs > marrow.d.ts)
elseif(MARROW_FOR_PYTHON)
  file(GLOB binding_sources CONFIGURE_DEPENDS wasm/bindings/python/*.cpp)
  precompile(-O0 -DNDEBUG -fPIC)
  target_compile_options(marrow_core PRIVATE -O0 "SHELL:-include-pch \"${precompiled}\"")
  # Of a template's copies the linker takes the first, which must be an optimised one.
  add_library(marrow SHARED ${analysis_sources} ${binding_sources})
  target_link_libraries(marrow PRIVATE marrow_core)
  precompile(-O3 -DNDEBUG -fPIC)
  target_compile_options(marrow PRIVATE "SHELL:-include-pch \"${precompiled}\"")
elseif(MARROW_FUZZER)
  # Only our own readers and the patcher steer the fuzzer. The other objects are those of the tests.
  set(steering_sources ${core_sources})
  list(FILTER steering_sources INCLUDE REGEX "/wasm/(gltf|asset|formats)/")
  list(FILTER steering_sources EXCLUDE REGEX "/(fbx/(ufbx|record|write.*)|vrm/.*|write_clips)\\.cpp$")
  file(CONFIGURE OUTPUT steering.txt CONTENT "src:*\nfun:*marrow*\n")
  set_source_files_properties(${steering_sources} PROPERTIES COMPILE_OPTIONS
    "-fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp;-fsanitize-coverage-allowlist=steering.txt")
  file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/core/fuzz/*.cpp)
  add_executable(fuzzer ${fuzz_sources})
  target_include_directories(fuzzer PRIVATE tests/core)
  target_link_libraries(fuzzer PRIVATE marrow_core -fsanitize=fuzzer)
else()
  file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/core/*.cpp)
  list(FILTER test_sources EXCLUDE REGEX "/fuzz/fuzzer\\.cpp$")
  add_executable(core_tests ${test_sources})
  target_include_directories(core_tests PRIVATE tests/core)
  target_link_libraries(core_tests PRIVATE marrow_core)
endif()
