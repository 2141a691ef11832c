// What the kernel, the support library and the program share. The local labels 8 and 9 are left to
// macros.
#pragma once

#define arg0 R3C
#define arg1 R3D
#define arg2 R3E
#define site K3C // where a gate returns to
#define own_table K3D
#define table K3E
#define stack K3F
#define support_return X3B // where the support library returns to

#define LIKELY 1
#define UNLIKELY 0
