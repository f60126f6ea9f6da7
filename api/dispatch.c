/* SPDX-License-Identifier: MIT */

/* The table through which the ICD loader calls us, and the look-up of extension functions. */

#include <CL/cl_icd.h>

#include "api/platform.h"
#include "api/program.h"

/* The table also has slots for extensions that we do not offer, which the loader calls unchecked.
 * These read none of their arguments, so one function of each return type serves them all.
 */
static cl_int CL_API_CALL
unsupported_call(void)
{
   current_call = "an extension's function";
   return context_error(NULL, CL_INVALID_OPERATION, "the extension is not supported");
}

static void *CL_API_CALL
unsupported_create(void)
{
   unsupported_call();
   return NULL;
}

#define ENTRY(name)              .known.name = name
#define UNSUPPORTED_CALL(name)   .known.name = (void *)unsupported_call
#define UNSUPPORTED_CREATE(name) .known.name = (void *)unsupported_create

/* Mesa's copy of the headers ends with OpenCL 3.0. */
struct dispatch_table {
   cl_icd_dispatch known;
   void *clGetKernelSuggestedLocalWorkSize;
};

static_assert(offsetof(cl_icd_dispatch, clSetContextDestructorCallback) + sizeof(void *) ==
                 sizeof(cl_icd_dispatch),
              "the headers have a slot for OpenCL 3.1's function: use it");

static const struct dispatch_table dispatch = {
   ENTRY(clGetPlatformIDs),
   ENTRY(clGetPlatformInfo),
   ENTRY(clGetDeviceIDs),
   ENTRY(clGetDeviceInfo),
   ENTRY(clCreateContext),
   ENTRY(clCreateContextFromType),
   ENTRY(clRetainContext),
   ENTRY(clReleaseContext),
   ENTRY(clGetContextInfo),
   ENTRY(clCreateCommandQueue),
   ENTRY(clRetainCommandQueue),
   ENTRY(clReleaseCommandQueue),
   ENTRY(clGetCommandQueueInfo),
   ENTRY(clSetCommandQueueProperty),
   ENTRY(clCreateBuffer),
   ENTRY(clCreateImage2D),
   ENTRY(clCreateImage3D),
   ENTRY(clRetainMemObject),
   ENTRY(clReleaseMemObject),
   ENTRY(clGetSupportedImageFormats),
   ENTRY(clGetMemObjectInfo),
   ENTRY(clGetImageInfo),
   ENTRY(clCreateSampler),
   ENTRY(clRetainSampler),
   ENTRY(clReleaseSampler),
   ENTRY(clGetSamplerInfo),
   ENTRY(clCreateProgramWithSource),
   ENTRY(clCreateProgramWithBinary),
   ENTRY(clRetainProgram),
   ENTRY(clReleaseProgram),
   ENTRY(clBuildProgram),
   ENTRY(clUnloadCompiler),
   ENTRY(clGetProgramInfo),
   ENTRY(clGetProgramBuildInfo),
   ENTRY(clCreateKernel),
   ENTRY(clCreateKernelsInProgram),
   ENTRY(clRetainKernel),
   ENTRY(clReleaseKernel),
   ENTRY(clSetKernelArg),
   ENTRY(clGetKernelInfo),
   ENTRY(clGetKernelWorkGroupInfo),
   ENTRY(clWaitForEvents),
   ENTRY(clGetEventInfo),
   ENTRY(clRetainEvent),
   ENTRY(clReleaseEvent),
   ENTRY(clGetEventProfilingInfo),
   ENTRY(clFlush),
   ENTRY(clFinish),
   ENTRY(clEnqueueReadBuffer),
   ENTRY(clEnqueueWriteBuffer),
   ENTRY(clEnqueueCopyBuffer),
   ENTRY(clEnqueueReadImage),
   ENTRY(clEnqueueWriteImage),
   ENTRY(clEnqueueCopyImage),
   ENTRY(clEnqueueCopyImageToBuffer),
   ENTRY(clEnqueueCopyBufferToImage),
   ENTRY(clEnqueueMapBuffer),
   ENTRY(clEnqueueMapImage),
   ENTRY(clEnqueueUnmapMemObject),
   ENTRY(clEnqueueNDRangeKernel),
   ENTRY(clEnqueueTask),
   ENTRY(clEnqueueNativeKernel),
   ENTRY(clEnqueueMarker),
   ENTRY(clEnqueueWaitForEvents),
   ENTRY(clEnqueueBarrier),
   ENTRY(clGetExtensionFunctionAddress),
   ENTRY(clSetEventCallback),
   ENTRY(clCreateSubBuffer),
   ENTRY(clSetMemObjectDestructorCallback),
   ENTRY(clCreateUserEvent),
   ENTRY(clSetUserEventStatus),
   ENTRY(clEnqueueReadBufferRect),
   ENTRY(clEnqueueWriteBufferRect),
   ENTRY(clEnqueueCopyBufferRect),
   ENTRY(clCreateSubDevices),
   ENTRY(clRetainDevice),
   ENTRY(clReleaseDevice),
   ENTRY(clCreateImage),
   ENTRY(clCreateProgramWithBuiltInKernels),
   ENTRY(clCompileProgram),
   ENTRY(clLinkProgram),
   ENTRY(clUnloadPlatformCompiler),
   ENTRY(clGetKernelArgInfo),
   ENTRY(clEnqueueFillBuffer),
   ENTRY(clEnqueueFillImage),
   ENTRY(clEnqueueMigrateMemObjects),
   ENTRY(clEnqueueMarkerWithWaitList),
   ENTRY(clEnqueueBarrierWithWaitList),
   ENTRY(clGetExtensionFunctionAddressForPlatform),
   ENTRY(clCreateCommandQueueWithProperties),
   ENTRY(clCreatePipe),
   ENTRY(clGetPipeInfo),
   ENTRY(clSVMAlloc),
   ENTRY(clSVMFree),
   ENTRY(clEnqueueSVMFree),
   ENTRY(clEnqueueSVMMemcpy),
   ENTRY(clEnqueueSVMMemFill),
   ENTRY(clEnqueueSVMMap),
   ENTRY(clEnqueueSVMUnmap),
   ENTRY(clCreateSamplerWithProperties),
   ENTRY(clSetKernelArgSVMPointer),
   ENTRY(clSetKernelExecInfo),
   .known.clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo,
   ENTRY(clCloneKernel),
   ENTRY(clCreateProgramWithIL),
   ENTRY(clEnqueueSVMMigrateMem),
   ENTRY(clGetDeviceAndHostTimer),
   ENTRY(clGetHostTimer),
   ENTRY(clGetKernelSubGroupInfo),
   ENTRY(clSetDefaultDeviceCommandQueue),
   ENTRY(clSetProgramReleaseCallback),
   ENTRY(clSetProgramSpecializationConstant),
   ENTRY(clCreateBufferWithProperties),
   ENTRY(clCreateImageWithProperties),
   ENTRY(clSetContextDestructorCallback),
   .clGetKernelSuggestedLocalWorkSize = clGetKernelSuggestedLocalWorkSizeKHR,

   UNSUPPORTED_CREATE(clCreateFromGLBuffer),
   UNSUPPORTED_CREATE(clCreateFromGLTexture2D),
   UNSUPPORTED_CREATE(clCreateFromGLTexture3D),
   UNSUPPORTED_CREATE(clCreateFromGLRenderbuffer),
   UNSUPPORTED_CALL(clGetGLObjectInfo),
   UNSUPPORTED_CALL(clGetGLTextureInfo),
   UNSUPPORTED_CALL(clEnqueueAcquireGLObjects),
   UNSUPPORTED_CALL(clEnqueueReleaseGLObjects),
   UNSUPPORTED_CALL(clGetGLContextInfoKHR),
   UNSUPPORTED_CALL(clGetDeviceIDsFromD3D10KHR),
   UNSUPPORTED_CREATE(clCreateFromD3D10BufferKHR),
   UNSUPPORTED_CREATE(clCreateFromD3D10Texture2DKHR),
   UNSUPPORTED_CREATE(clCreateFromD3D10Texture3DKHR),
   UNSUPPORTED_CALL(clEnqueueAcquireD3D10ObjectsKHR),
   UNSUPPORTED_CALL(clEnqueueReleaseD3D10ObjectsKHR),
   UNSUPPORTED_CALL(clCreateSubDevicesEXT),
   UNSUPPORTED_CALL(clRetainDeviceEXT),
   UNSUPPORTED_CALL(clReleaseDeviceEXT),
   UNSUPPORTED_CREATE(clCreateEventFromGLsyncKHR),
   UNSUPPORTED_CREATE(clCreateFromGLTexture),
   UNSUPPORTED_CALL(clGetDeviceIDsFromD3D11KHR),
   UNSUPPORTED_CREATE(clCreateFromD3D11BufferKHR),
   UNSUPPORTED_CREATE(clCreateFromD3D11Texture2DKHR),
   UNSUPPORTED_CREATE(clCreateFromD3D11Texture3DKHR),
   UNSUPPORTED_CREATE(clCreateFromDX9MediaSurfaceKHR),
   UNSUPPORTED_CALL(clEnqueueAcquireD3D11ObjectsKHR),
   UNSUPPORTED_CALL(clEnqueueReleaseD3D11ObjectsKHR),
   UNSUPPORTED_CALL(clGetDeviceIDsFromDX9MediaAdapterKHR),
   UNSUPPORTED_CALL(clEnqueueAcquireDX9MediaSurfacesKHR),
   UNSUPPORTED_CALL(clEnqueueReleaseDX9MediaSurfacesKHR),
   UNSUPPORTED_CREATE(clCreateFromEGLImageKHR),
   UNSUPPORTED_CALL(clEnqueueAcquireEGLObjectsKHR),
   UNSUPPORTED_CALL(clEnqueueReleaseEGLObjectsKHR),
   UNSUPPORTED_CREATE(clCreateEventFromEGLSyncKHR),
};

struct platform *
api_platform(void)
{
   return platform_get(&dispatch);
}

#define FUNCTION(name) \
   {                   \
#name, name      \
   }

static const struct {
   const char *name;
   void *function;
} extension_functions[] = {
   FUNCTION(clIcdGetPlatformIDsKHR),
   FUNCTION(clGetPlatformInfo),
   FUNCTION(clCreateCommandBufferKHR),
   FUNCTION(clFinalizeCommandBufferKHR),
   FUNCTION(clRetainCommandBufferKHR),
   FUNCTION(clReleaseCommandBufferKHR),
   FUNCTION(clEnqueueCommandBufferKHR),
   FUNCTION(clGetCommandBufferInfoKHR),
   FUNCTION(clCommandBarrierWithWaitListKHR),
   FUNCTION(clCommandCopyBufferKHR),
   FUNCTION(clCommandCopyBufferRectKHR),
   FUNCTION(clCommandCopyBufferToImageKHR),
   FUNCTION(clCommandCopyImageKHR),
   FUNCTION(clCommandCopyImageToBufferKHR),
   FUNCTION(clCommandFillBufferKHR),
   FUNCTION(clCommandFillImageKHR),
   FUNCTION(clCommandNDRangeKernelKHR),
   FUNCTION(clCommandSVMMemcpyKHR),
   FUNCTION(clCommandSVMMemFillKHR),
   FUNCTION(clGetKernelSuggestedLocalWorkSizeKHR),
   FUNCTION(clSetKernelArgDevicePointerEXT),
   {"clCreateCommandQueueWithPropertiesKHR", clCreateCommandQueueWithProperties},
   {"clCreateProgramWithILKHR", clCreateProgramWithIL},
};

CL_API_ENTRY void *CL_API_CALL
clGetExtensionFunctionAddress(const char *name)
{
   for (unsigned i = 0; name && i < ARRAY_SIZE(extension_functions); i++) {
      if (!strcmp(name, extension_functions[i].name))
         return extension_functions[i].function;
   }
   return NULL;
}

CL_API_ENTRY void *CL_API_CALL
clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
   return platform && api_platform_from_handle(platform) ? clGetExtensionFunctionAddress(name)
                                                         : NULL;
}
