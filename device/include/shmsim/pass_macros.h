// The macros by which a file tells which of its passes is compiling it, and for which part.
#pragma once

#define __CCE__ 1

#if !defined(SHMSIM_VECTOR_PASS) && !defined(SHMSIM_CUBE_PASS)

#define __NPU_HOST__ 1
#define __ASC_NPU_HOST__ 1

#else

#define __NPU_DEVICE__ 1
#define __NPU_ARCH__ SHMSIM_ARCH
#define __CCE_IS_AICORE__ 1
#if SHMSIM_ARCH == 3510
#define __DAV_C310__ 1
#endif

#if SHMSIM_ARCH == 2002
#define __CCE_AICORE__ 200
#define __DAV_M200__ 1
#elif SHMSIM_ARCH == 2201 && defined(SHMSIM_VECTOR_PASS)
#define __CCE_AICORE__ 220
#define __DAV_VEC__ 1
#define __DAV_C220_VEC__ 1
#elif SHMSIM_ARCH == 2201
#define __CCE_AICORE__ 220
#define __DAV_CUBE__ 1
#define __DAV_C220_CUBE__ 1
#elif defined(SHMSIM_VECTOR_PASS)
#define __CCE_AICORE__ 310
#define __DAV_VEC__ 1
#define __DAV_C310_VEC__ 1
#else
#define __CCE_AICORE__ 310
#define __DAV_CUBE__ 1
#define __DAV_C310_CUBE__ 1
#endif

#endif
