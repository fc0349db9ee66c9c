// The FBX parser and its triangulator, without subdivision, NURBS, caches, OBJ or a file system.
#define UFBX_MINIMAL
#define UFBX_ENABLE_TRIANGULATION
#define UFBX_NO_STDIO
#define UFBX_NO_SSE
#include <ufbx/ufbx.c>  // NOLINT(bugprone-suspicious-include)
