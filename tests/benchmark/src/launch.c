/* SPDX-License-Identifier: MIT */

#include "launch.h"

static const size_t origin[3];

static void
require_features(const struct launch *l, const struct arg *arg)
{
   if (arg->is_image) {
      cl_bool images;
      CHECK(clGetDeviceInfo(l->dev.id, CL_DEVICE_IMAGE_SUPPORT, sizeof(images), &images, NULL));
      if (!images)
         skip("no image support");
   }

   if (arg->type.kind == TYPE_FLOAT && arg->type.size == 8) {
      cl_device_fp_config config = 0;
      clGetDeviceInfo(l->dev.id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof(config), &config, NULL);
      if (!config)
         skip("no double precision");
   }
}

static cl_mem
make_memory(const struct launch *l, const struct arg *arg)
{
   cl_mem_flags flags = arg->kind == ARG_IN ? CL_MEM_READ_ONLY
                        : arg->is_image     ? CL_MEM_WRITE_ONLY
                                            : CL_MEM_READ_WRITE;
   if (!arg->is_image)
      return make_buffer(&l->dev, flags, arg->bytes, NULL);

   cl_image_format format = {
      CL_RGBA,
      arg->type.kind == TYPE_UNORM ? CL_UNORM_INT8 : CL_FLOAT,
   };
   cl_image_desc desc = {
      .image_type = CL_MEM_OBJECT_IMAGE2D,
      .image_width = arg->extent[0],
      .image_height = arg->extent[1],
   };
   cl_int error;
   cl_mem image = clCreateImage(l->dev.context, flags, &format, &desc, NULL, &error);
   if (error)
      fail("error %d from clCreateImage", error);
   return image;
}

static void
bind_arg(struct launch *l, unsigned i)
{
   const struct arg *arg = &l->c->args[i];
   cl_int error;

   if (arg->kind == ARG_LOCAL || arg->kind == ARG_SCALAR) {
      error = clSetKernelArg(l->kernel, i, arg->bytes, arg->initial);
   } else if (arg->kind == ARG_SAMPLER) {
      l->samplers[i] =
         clCreateSampler(l->dev.context, arg->normalized, arg->addressing, arg->filter, &error);
      if (!error)
         error = clSetKernelArg(l->kernel, i, sizeof(cl_sampler), &l->samplers[i]);
   } else {
      l->memory[i] = make_memory(l, arg);
      error = clSetKernelArg(l->kernel, i, sizeof(cl_mem), &l->memory[i]);
   }
   if (error)
      fail("error %d setting argument %u", error, i);
}

void
launch_open(struct launch *l, const struct kernel_case *c, const char *kernel, const char *device)
{
   *l = (struct launch){.c = c};
   device_open(&l->dev, device_find(device));
   for (unsigned i = 0; i < c->num_args; i++)
      require_features(l, &c->args[i]);

   l->program = make_program(&l->dev, c->source, c->options);
   l->kernel = make_kernel(l->program, kernel);
   for (unsigned i = 0; i < c->num_args; i++)
      bind_arg(l, i);

   launch_reset(l, ARG_IN);
   launch_reset(l, ARG_OUT);
}

void
launch_close(struct launch *l)
{
   CHECK(clReleaseKernel(l->kernel));
   CHECK(clReleaseProgram(l->program));
   for (unsigned i = 0; i < l->c->num_args; i++) {
      if (l->memory[i])
         CHECK(clReleaseMemObject(l->memory[i]));
      if (l->samplers[i])
         CHECK(clReleaseSampler(l->samplers[i]));
   }
   device_close(&l->dev);
}

void
launch_reset(struct launch *l, enum arg_kind kind)
{
   for (unsigned i = 0; i < l->c->num_args; i++) {
      const struct arg *arg = &l->c->args[i];

      if (arg->kind != kind)
         continue;
      if (arg->is_image) {
         CHECK(clEnqueueWriteImage(l->dev.queue, l->memory[i], CL_TRUE, origin, arg->extent, 0, 0,
                                   arg->initial, 0, NULL, NULL));
      } else {
         CHECK(clEnqueueWriteBuffer(l->dev.queue, l->memory[i], CL_TRUE, 0, arg->bytes,
                                    arg->initial, 0, NULL, NULL));
      }
   }
   CHECK(clFinish(l->dev.queue));
}

double
launch_run(struct launch *l)
{
   const struct kernel_case *c = l->c;

   launch_reset(l, ARG_INOUT);

   double start = now();
   CHECK(clEnqueueNDRangeKernel(l->dev.queue, l->kernel, c->dims, NULL, c->global,
                                c->group_dims ? c->group : NULL, 0, NULL, NULL));
   CHECK(clFinish(l->dev.queue));
   return now() - start;
}

void *
launch_fetch(struct launch *l, unsigned index)
{
   const struct arg *arg = &l->c->args[index];
   void *data = xalloc(arg->bytes);

   if (arg->is_image) {
      CHECK(clEnqueueReadImage(l->dev.queue, l->memory[index], CL_TRUE, origin, arg->extent, 0, 0,
                               data, 0, NULL, NULL));
   } else {
      CHECK(clEnqueueReadBuffer(l->dev.queue, l->memory[index], CL_TRUE, 0, arg->bytes, data, 0,
                                NULL, NULL));
   }
   return data;
}
