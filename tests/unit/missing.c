__attribute__((weak)) void clCreateProgramWithSource(void);
void
clCreateProgramWithSource(void)
{
}
__attribute__((weak)) void clReleaseProgram(void);
void
clReleaseProgram(void)
{
}
__attribute__((weak)) void clBuildProgram(void);
void
clBuildProgram(void)
{
}
__attribute__((weak)) void clGetProgramBuildInfo(void);
void
clGetProgramBuildInfo(void)
{
}
__attribute__((weak)) void clCreateKernelsInProgram(void);
void
clCreateKernelsInProgram(void)
{
}
__attribute__((weak)) void clEnqueueNDRangeKernel(void);
void
clEnqueueNDRangeKernel(void)
{
}
__attribute__((weak)) void clCreateKernel(void);
void
clCreateKernel(void)
{
}
