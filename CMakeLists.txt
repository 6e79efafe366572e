cmake_minimum_required(VERSION 3.20)
project(ecpe_fast LANGUAGES CXX)

option(ECPE_WERROR "Treat compiler warnings as errors" OFF)
option(ECPE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
# Link-time optimisation could move one target's instructions into another's code.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

include(CheckCXXCompilerFlag)
include(CheckCXXSymbolExists)
find_package(Threads REQUIRED)
find_package(OpenMP)
set(PYBIND11_FINDPYTHON ON)
find_package(pybind11 CONFIG REQUIRED)

# Only the FMAs that the source asks for, so that every tile size rounds alike.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-math-errno)
if(ECPE_WERROR)
  add_compile_options(-Werror)
endif()
if(ECPE_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_definitions(ECPE_SANITIZE)
  add_link_options(-fsanitize=address,undefined)
endif()
include_directories(cpp)

pybind11_add_module(
  _native NO_EXTRAS
  bindings/attention.cpp bindings/indexing.cpp bindings/layers.cpp bindings/module.cpp
  bindings/phrases.cpp bindings/threads.cpp bindings/training.cpp bindings/words.cpp
  cpp/runtime/dispatch.cpp cpp/runtime/fork.cpp cpp/runtime/memory.cpp cpp/runtime/parallel.cpp)
target_link_libraries(_native PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
if(OpenMP_CXX_FOUND)
  target_link_libraries(_native PRIVATE OpenMP::OpenMP_CXX)
else()
  message(WARNING "OpenMP was not found: ecpe_fast will run on one thread.")
endif()
install(TARGETS _native DESTINATION ecpe_fast)

# Compiles the kernels for one instruction set, if the compiler knows its flags.
function(add_kernels name lanes)
  cmake_parse_arguments(ARG "" "" "FLAGS;FEATURES" ${ARGN})
  if(ARG_FLAGS)
    list(JOIN ARG_FLAGS " " flags)
    check_cxx_compiler_flag("${flags}" can_build_${name})
    if(NOT can_build_${name})
      return()
    endif()
  endif()
  add_library(${name} OBJECT cpp/target.cpp)
  target_compile_options(${name} PRIVATE ${ARG_FLAGS})
  target_compile_definitions(
    ${name} PRIVATE ECPE_TARGET=${name} ECPE_TARGET_NAME="${name}" ECPE_LANES=${lanes}
                    ${ARG_FEATURES})
  target_link_libraries(_native PRIVATE ${name})
  set_property(SOURCE cpp/runtime/dispatch.cpp APPEND PROPERTY COMPILE_DEFINITIONS ECPE_WITH_${name})
endfunction()

add_kernels(generic 4)
# Asks the compiler, since CMAKE_SYSTEM_PROCESSOR names the host when one Mac builds for another.
check_cxx_symbol_exists(__x86_64__ "" targets_x86)
check_cxx_symbol_exists(__aarch64__ "" targets_arm)
if(targets_x86)
  set(avx2 -mavx2 -mfma)
  set(avx512 ${avx2} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
  set(avx512_bf16 ${avx512} -mavx512vnni -mavx512bf16)
  set(vnni ECPE_INT8 ECPE_VNNI)
  add_kernels(avx2 8 FLAGS ${avx2} FEATURES ECPE_INT8)
  add_kernels(avx2_vnni 8 FLAGS ${avx2} -mavxvnni FEATURES ${vnni})
  add_kernels(avx512 16 FLAGS ${avx512} FEATURES ECPE_INT8)
  add_kernels(avx512_vnni 16 FLAGS ${avx512} -mavx512vnni FEATURES ${vnni})
  add_kernels(avx512_bf16 16 FLAGS ${avx512_bf16} FEATURES ${vnni} ECPE_BF16)
  # Only Linux is known to lend a process AMX's registers.
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_kernels(amx 16 FLAGS ${avx512_bf16} -mamx-tile -mamx-int8 -mamx-bf16
                FEATURES ${vnni} ECPE_BF16 ECPE_AMX)
  endif()
elseif(targets_arm)
  add_kernels(neon 4 FEATURES ECPE_NEON)
  add_kernels(neon_dot 4 FLAGS -march=armv8.2-a+dotprod FEATURES ECPE_NEON ECPE_INT8)
endif()
