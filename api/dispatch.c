/* SPDX-License-Identifier: MIT */

/* The table through which the ICD loader calls us, and the look-up of extension functions. */

#include <CL/cl_icd.h>

#include "api/platform.h"
#include "api/program.h"

/* TEMPORARY */
__asm__(".weak clCreateBuffer\n.hidden clCreateBuffer");
__asm__(".weak clCreateImage2D\n.hidden clCreateImage2D");
__asm__(".weak clCreateImage3D\n.hidden clCreateImage3D");
__asm__(".weak clRetainMemObject\n.hidden clRetainMemObject");
__asm__(".weak clReleaseMemObject\n.hidden clReleaseMemObject");
__asm__(".weak clGetSupportedImageFormats\n.hidden clGetSupportedImageFormats");
__asm__(".weak clGetMemObjectInfo\n.hidden clGetMemObjectInfo");
__asm__(".weak clGetImageInfo\n.hidden clGetImageInfo");
__asm__(".weak clCreateSampler\n.hidden clCreateSampler");
__asm__(".weak clRetainSampler\n.hidden clRetainSampler");
__asm__(".weak clReleaseSampler\n.hidden clReleaseSampler");
__asm__(".weak clGetSamplerInfo\n.hidden clGetSamplerInfo");
__asm__(".weak clCreateProgramWithSource\n.hidden clCreateProgramWithSource");
__asm__(".weak clCreateProgramWithBinary\n.hidden clCreateProgramWithBinary");
__asm__(".weak clRetainProgram\n.hidden clRetainProgram");
__asm__(".weak clReleaseProgram\n.hidden clReleaseProgram");
__asm__(".weak clBuildProgram\n.hidden clBuildProgram");
__asm__(".weak clUnloadCompiler\n.hidden clUnloadCompiler");
__asm__(".weak clGetProgramInfo\n.hidden clGetProgramInfo");
__asm__(".weak clGetProgramBuildInfo\n.hidden clGetProgramBuildInfo");
__asm__(".weak clCreateKernel\n.hidden clCreateKernel");
__asm__(".weak clCreateKernelsInProgram\n.hidden clCreateKernelsInProgram");
__asm__(".weak clRetainKernel\n.hidden clRetainKernel");
__asm__(".weak clReleaseKernel\n.hidden clReleaseKernel");
__asm__(".weak clSetKernelArg\n.hidden clSetKernelArg");
__asm__(".weak clGetKernelInfo\n.hidden clGetKernelInfo");
__asm__(".weak clGetKernelWorkGroupInfo\n.hidden clGetKernelWorkGroupInfo");
__asm__(".weak clEnqueueReadBuffer\n.hidden clEnqueueReadBuffer");
__asm__(".weak clEnqueueWriteBuffer\n.hidden clEnqueueWriteBuffer");
__asm__(".weak clEnqueueCopyBuffer\n.hidden clEnqueueCopyBuffer");
__asm__(".weak clEnqueueReadImage\n.hidden clEnqueueReadImage");
__asm__(".weak clEnqueueWriteImage\n.hidden clEnqueueWriteImage");
__asm__(".weak clEnqueueCopyImage\n.hidden clEnqueueCopyImage");
__asm__(".weak clEnqueueCopyImageToBuffer\n.hidden clEnqueueCopyImageToBuffer");
__asm__(".weak clEnqueueCopyBufferToImage\n.hidden clEnqueueCopyBufferToImage");
__asm__(".weak clEnqueueMapBuffer\n.hidden clEnqueueMapBuffer");
__asm__(".weak clEnqueueMapImage\n.hidden clEnqueueMapImage");
__asm__(".weak clEnqueueUnmapMemObject\n.hidden clEnqueueUnmapMemObject");
__asm__(".weak clEnqueueNDRangeKernel\n.hidden clEnqueueNDRangeKernel");
__asm__(".weak clEnqueueTask\n.hidden clEnqueueTask");
__asm__(".weak clEnqueueNativeKernel\n.hidden clEnqueueNativeKernel");
__asm__(".weak clCreateSubBuffer\n.hidden clCreateSubBuffer");
__asm__(".weak clSetMemObjectDestructorCallback\n.hidden clSetMemObjectDestructorCallback");
__asm__(".weak clEnqueueReadBufferRect\n.hidden clEnqueueReadBufferRect");
__asm__(".weak clEnqueueWriteBufferRect\n.hidden clEnqueueWriteBufferRect");
__asm__(".weak clEnqueueCopyBufferRect\n.hidden clEnqueueCopyBufferRect");
__asm__(".weak clCreateImage\n.hidden clCreateImage");
__asm__(".weak clCreateProgramWithBuiltInKernels\n.hidden clCreateProgramWithBuiltInKernels");
__asm__(".weak clCompileProgram\n.hidden clCompileProgram");
__asm__(".weak clLinkProgram\n.hidden clLinkProgram");
__asm__(".weak clUnloadPlatformCompiler\n.hidden clUnloadPlatformCompiler");
__asm__(".weak clGetKernelArgInfo\n.hidden clGetKernelArgInfo");
__asm__(".weak clEnqueueFillBuffer\n.hidden clEnqueueFillBuffer");
__asm__(".weak clEnqueueFillImage\n.hidden clEnqueueFillImage");
__asm__(".weak clEnqueueMigrateMemObjects\n.hidden clEnqueueMigrateMemObjects");
__asm__(".weak clCreatePipe\n.hidden clCreatePipe");
__asm__(".weak clGetPipeInfo\n.hidden clGetPipeInfo");
__asm__(".weak clSVMAlloc\n.hidden clSVMAlloc");
__asm__(".weak clSVMFree\n.hidden clSVMFree");
__asm__(".weak clEnqueueSVMFree\n.hidden clEnqueueSVMFree");
__asm__(".weak clEnqueueSVMMemcpy\n.hidden clEnqueueSVMMemcpy");
__asm__(".weak clEnqueueSVMMemFill\n.hidden clEnqueueSVMMemFill");
__asm__(".weak clEnqueueSVMMap\n.hidden clEnqueueSVMMap");
__asm__(".weak clEnqueueSVMUnmap\n.hidden clEnqueueSVMUnmap");
__asm__(".weak clCreateSamplerWithProperties\n.hidden clCreateSamplerWithProperties");
__asm__(".weak clSetKernelArgSVMPointer\n.hidden clSetKernelArgSVMPointer");
__asm__(".weak clSetKernelExecInfo\n.hidden clSetKernelExecInfo");
__asm__(".weak clCloneKernel\n.hidden clCloneKernel");
__asm__(".weak clCreateProgramWithIL\n.hidden clCreateProgramWithIL");
__asm__(".weak clEnqueueSVMMigrateMem\n.hidden clEnqueueSVMMigrateMem");
__asm__(".weak clGetKernelSubGroupInfo\n.hidden clGetKernelSubGroupInfo");
__asm__(".weak clSetProgramReleaseCallback\n.hidden clSetProgramReleaseCallback");
__asm__(".weak clSetProgramSpecializationConstant\n.hidden clSetProgramSpecializationConstant");
__asm__(".weak clCreateBufferWithProperties\n.hidden clCreateBufferWithProperties");
__asm__(".weak clCreateImageWithProperties\n.hidden clCreateImageWithProperties");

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

#define ENTRY(name)              .name = name
#define UNSUPPORTED_CALL(name)   .name = (void *)unsupported_call
#define UNSUPPORTED_CREATE(name) .name = (void *)unsupported_create

static const cl_icd_dispatch dispatch = {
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
   .clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo,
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
