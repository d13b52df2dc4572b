cmake_minimum_required(VERSION 3.16)
project(nestbox VERSION 0.1.0 LANGUAGES C)

option(NESTBOX_TESTS "Build the C tests" OFF)
option(NESTBOX_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(NESTBOX_WERROR "Treat warnings as errors" ${NESTBOX_TESTS})

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# A fused multiply-add rounds once where wasm rounds twice, so contraction would change the bits.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-math-errno -fno-semantic-interposition)
if(NESTBOX_WERROR)
  add_compile_options(-Werror)
endif()
if(NESTBOX_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(nestbox STATIC ${sources})
target_include_directories(nestbox
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE src)
target_link_libraries(nestbox PUBLIC m Threads::Threads)

include(cmake/install.cmake)

if(NESTBOX_TESTS)
  enable_testing()
  file(GLOB tests CONFIGURE_DEPENDS ../tests/c/*.c)
  foreach(source ${tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(test_${name} ${source})
    target_link_libraries(test_${name} nestbox)
    add_test(NAME ${name} COMMAND test_${name})
  endforeach()
  foreach(name calls collide builders)
    add_executable(fuzz_${name} ../tests/fuzz/${name}.c ../tests/fuzz/seeded.c)
    target_link_libraries(fuzz_${name} nestbox)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} 500)
  endforeach()
  include(../tests/ode/tests.cmake)
endif()
