/* SPDX-License-Identifier: MIT */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/spirv/spirv.h"

#include "tests/api/programs.h"
#include "tests/api/saved_binary.h"

static cl_program
load(const unsigned char *binary, size_t size, cl_int expected)
{
   struct fixture *f = fixture_get();
   cl_int status, error;
   cl_program program =
      clCreateProgramWithBinary(f->context, 1, &f->device, &size, &binary, &status, &error);

   CHECK_EQ(error, expected);
   CHECK_EQ(status, expected);
   if (program)
      CHECK_CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
   return program;
}

TEST(format_1_still_loads)
{
   CHECK_EQ(program_answer(load(saved_binary_1, sizeof(saved_binary_1), CL_SUCCESS)), 42);
}

TEST(any_damage_is_refused)
{
   unsigned char copy[sizeof(saved_binary_1)];

   for (size_t i = 0; i < sizeof(copy); i++) {
      memcpy(copy, saved_binary_1, sizeof(copy));
      copy[i] ^= 1 << i % 8;
      load(copy, sizeof(copy), CL_INVALID_BINARY);
      load(saved_binary_1, MAX2(i, 1), CL_INVALID_BINARY);
   }
}

static const char barrier_source[] =
   "kernel void k(global int *out, int rounds) {"
   "   local int shared[64]; int i = get_local_id(0), n = get_local_size(0), value = i;"
   "   for (int r = 0; r < rounds; r++) {"
   "      if (r % 2 == 0) {"
   "         shared[i] = value; barrier(CLK_LOCAL_MEM_FENCE);"
   "         value = shared[(i + 1) % n]; barrier(CLK_LOCAL_MEM_FENCE);"
   "      }"
   "   }"
   "   out[get_global_id(0)] = value;"
   "}";

static void
save_barrier_kernel(void *file)
{
   cl_program program = fixture_program(barrier_source, NULL);
   size_t size;

   CHECK_CL(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, NULL));
   unsigned char *binary = test_alloc(size);
   CHECK_CL(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL));
   CHECK_EQ(fwrite(binary, 1, size, file), size);
}

TEST(barriers_survive_saving_before_any_launch)
{
   static unsigned char binary[1 << 16];
   FILE *file = tmpfile();

   CHECK_EQ(test_in_child(save_barrier_kernel, file), 0);
   rewind(file);
   use_empty_cache();

   cl_program program = load(binary, fread(binary, 1, sizeof(binary), file), CL_SUCCESS);
   cl_kernel kernel = clCreateKernel(program, "k", NULL);
   int out[192];
   cl_mem buffer = fixture_buffer(sizeof(out), NULL);
   SET_ARG(kernel, 0, buffer);
   SET_ARG(kernel, 1, (int){5});

   const int sizes[] = {3, 16, 64};
   for (unsigned s = 0; s < ARRAY_SIZE(sizes); s++) {
      fixture_launch(kernel, ARRAY_SIZE(out), sizes[s]);
      fixture_read(buffer, out, sizeof(out));
      for (int i = 0; i < (int)ARRAY_SIZE(out); i++)
         CHECK_EQ(out[i], (i + 3) % sizes[s]);
   }
}

#define OP(name, operands) (SpvOp##name | ((operands) + 1) << SpvWordCountShift)

enum {
   KERNEL = 1,
   VOID,
   INT,
   BOOL,
   POINTER,
   TYPE,
   NUMBER,
   FLAG,
   ZERO,
   OUT,
   LABEL,
   VALUE,
   BOUND
};

/* kernel void k(global int *out) { *out = flag ? number : 0; } */
/* clang-format off */
static const uint32_t il[] = {
   SpvMagicNumber, 0x10000, 0, BOUND, 0,
   OP(Capability, 1), SpvCapabilityLinkage,
   OP(Capability, 1), SpvCapabilityAddresses,
   OP(Capability, 1), SpvCapabilityKernel,
   OP(MemoryModel, 2), SpvAddressingModelPhysical64, SpvMemoryModelOpenCL,
   OP(EntryPoint, 3), SpvExecutionModelKernel, KERNEL, 'k',
   OP(Decorate, 3), NUMBER, SpvDecorationSpecId, 10,
   OP(Decorate, 3), FLAG, SpvDecorationSpecId, 11,
   OP(TypeVoid, 1), VOID,
   OP(TypeInt, 3), INT, 32, 0,
   OP(TypeBool, 1), BOOL,
   OP(TypePointer, 3), POINTER, SpvStorageClassCrossWorkgroup, INT,
   OP(TypeFunction, 3), TYPE, VOID, POINTER,
   OP(SpecConstant, 3), INT, NUMBER, 7,
   OP(SpecConstantTrue, 2), BOOL, FLAG,
   OP(Constant, 3), INT, ZERO, 0,
   OP(Function, 4), VOID, KERNEL, 0, TYPE,
   OP(FunctionParameter, 2), POINTER, OUT,
   OP(Label, 1), LABEL,
   OP(Select, 5), INT, VALUE, FLAG, NUMBER, ZERO,
   OP(Store, 2), OUT, VALUE,
   OP(Return, 0),
   OP(FunctionEnd, 0),
};
/* clang-format on */

#define FIRST_CAPABILITY 6

static int
rebuilt_answer(cl_program program)
{
   CHECK_CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
   return program_answer(program);
}

TEST(specialisation_constants)
{
   cl_program program = clCreateProgramWithIL(fixture_get()->context, il, sizeof(il), NULL);
   CHECK_EQ(rebuilt_answer(program), 7);

   CHECK_CL(clSetProgramSpecializationConstant(program, 10, sizeof(int), &(int){-3}));
   CHECK_EQ(program_answer(program), 7);
   CHECK_EQ(rebuilt_answer(program), -3);

   CHECK_CL(clSetProgramSpecializationConstant(program, 11, 1, &(char){0}));
   CHECK_EQ(rebuilt_answer(program), 0);

   CHECK_EQ(clSetProgramSpecializationConstant(program, 12, 1, &(char){0}), CL_INVALID_SPEC_ID);
   CHECK_EQ(clSetProgramSpecializationConstant(program, 10, 1, &(char){0}), CL_INVALID_VALUE);
}

TEST(il_with_a_capability_that_the_device_lacks)
{
   uint32_t copy[ARRAY_SIZE(il)];

   memcpy(copy, il, sizeof(il));
   copy[FIRST_CAPABILITY] = SpvCapabilityMatrix;
   cl_program program = clCreateProgramWithIL(fixture_get()->context, copy, sizeof(copy), NULL);
   CHECK_EQ(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
   CHECK_CONTAINS(fixture_build_log(program), "capability");
}

TEST(damaged_il_is_refused_or_builds)
{
   cl_context context = fixture_get()->context;
   unsigned refused = 0;

   for (uint64_t run = 0; run < test_scaled(200); run++) {
      uint32_t copy[ARRAY_SIZE(il)];
      memcpy(copy, il, sizeof(il));
      copy[test_random() % ARRAY_SIZE(il)] ^= 1u << test_random() % (run % 2 ? 32 : 4);

      cl_int error;
      cl_program program = clCreateProgramWithIL(context, copy, sizeof(copy) - run % 7 / 6, &error);
      CHECK(error == CL_SUCCESS || error == CL_INVALID_VALUE);
      refused += error != CL_SUCCESS;
      if (program) {
         error = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
         CHECK(error == CL_SUCCESS || error == CL_BUILD_PROGRAM_FAILURE);
         CHECK_CL(clReleaseProgram(program));
      }
   }

   CHECK(refused > 100);
   CHECK_EQ(rebuilt_answer(clCreateProgramWithIL(context, il, sizeof(il), NULL)), 7);
}
