// It may be included again, with another NDEBUG.
#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
__attribute__((__noreturn__)) void __assert_failed(const char *);
#define assert(condition) ((condition) ? (void)0 : __assert_failed(#condition))
#endif

#define static_assert _Static_assert
