/* SPDX-License-Identifier: MIT */

#include "api/platform.h"

struct platform *
api_platform_from_handle(cl_platform_id handle)
{
   struct platform *platform = api_platform();
   return !handle || handle == platform_to_handle(platform) ? platform : NULL;
}

cl_int
info_names(const struct info *info, const struct name_list *list)
{
   char text[DEVICE_MAX_NAMES * CL_NAME_VERSION_MAX_NAME_SIZE] = "";
   char *end = text;

   for (unsigned i = 0; i < list->count; i++) {
      if (i > 0)
         *end++ = ' ';
      end = stpcpy(end, list->names[i].name);
   }
   return info_string(info, text);
}

CL_API_ENTRY cl_int CL_API_CALL
clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
   API_ENTER();
   struct platform *platform = api_platform();

   if (platforms && num_entries == 0)
      return context_error(NULL, CL_INVALID_VALUE, "num_entries is 0");
   if (!platforms && !num_platforms)
      return context_error(NULL, CL_INVALID_VALUE, "platforms and num_platforms are both NULL");

   if (platforms)
      platforms[0] = platform_to_handle(platform);
   if (num_platforms)
      *num_platforms = 1;
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
   return clGetPlatformIDs(num_entries, platforms, num_platforms);
}

CL_API_ENTRY cl_int CL_API_CALL
clGetPlatformInfo(cl_platform_id handle, cl_platform_info name, size_t size, void *value,
                  size_t *size_ret)
{
   API_ENTER();
   const struct platform *platform = api_platform_from_handle(handle);
   if (!platform)
      return api_invalid(CL_INVALID_PLATFORM, "platform");

   const struct info info = {NULL, size, value, size_ret};
   switch (name) {
   case CL_PLATFORM_PROFILE:
      return info_string(&info, "FULL_PROFILE");
   case CL_PLATFORM_VERSION:
      return info_string(&info, API_VERSION_STRING);
   case CL_PLATFORM_NUMERIC_VERSION:
      return info_value(&info, cl_version, API_VERSION);
   case CL_PLATFORM_NAME:
      return info_string(&info, "Trefoil");
   case CL_PLATFORM_VENDOR:
      return info_string(&info, "Mesa");
   case CL_PLATFORM_ICD_SUFFIX_KHR:
      return info_string(&info, "MESA");
   case CL_PLATFORM_HOST_TIMER_RESOLUTION:
      return info_value(&info, cl_ulong, 1);
   case CL_PLATFORM_EXTENSIONS:
      platform_open_devices();
      return info_names(&info, &platform->extensions);
   case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
      platform_open_devices();
      return info_array(&info, platform->extensions.names, platform->extensions.count);
   default:
      return info_unknown(&info, name);
   }
}

/* These are hints, and the compiler is another process, which costs the application nothing. */
CL_API_ENTRY cl_int CL_API_CALL
clUnloadCompiler(void)
{
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clUnloadPlatformCompiler(cl_platform_id platform)
{
   API_ENTER();
   return platform_from_handle(platform) ? CL_SUCCESS
                                         : api_invalid(CL_INVALID_PLATFORM, "platform");
}
