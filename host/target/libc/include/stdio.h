#pragma once

#include <features.h>
#include <stddef.h>

#define EOF (-1)
#define BUFSIZ 256
#define FILENAME_MAX 256
#define FOPEN_MAX 16
#define TMP_MAX 25
#define L_tmpnam 16
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

typedef struct __file FILE;
typedef long fpos_t;

extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

FILE *fopen(const char *, const char *);
FILE *freopen(const char *, const char *, FILE *), *tmpfile(void);
char *tmpnam(char *);
int remove(const char *), rename(const char *, const char *);
int fclose(FILE *), fflush(FILE *), feof(FILE *), ferror(FILE *);
void clearerr(FILE *), rewind(FILE *), setbuf(FILE *, char *), perror(const char *);
int setvbuf(FILE *, char *, int, size_t);
int fseek(FILE *, long, int), fgetpos(FILE *, fpos_t *), fsetpos(FILE *, const fpos_t *);
long ftell(FILE *);
size_t fread(void *, size_t, size_t, FILE *), fwrite(const void *, size_t, size_t, FILE *);
size_t fread(__SIZED(void *), size_t, size_t, FILE *) __SIZED_FORM(fread);
int fgetc(FILE *), getc(FILE *), getchar(void), ungetc(int, FILE *);
char *fgets(char *, int, FILE *);
int fputc(int, FILE *), putc(int, FILE *), putchar(int), fputs(const char *, FILE *),
    puts(const char *);

#define __LIKE(kind, text, first) __attribute__((__format__(__##kind##__, text, first)))
int printf(const char *, ...) __LIKE(printf, 1, 2);
int fprintf(FILE *, const char *, ...) __LIKE(printf, 2, 3);
int sprintf(char *, const char *, ...) __LIKE(printf, 2, 3);
int snprintf(char *, size_t, const char *, ...) __LIKE(printf, 3, 4);
int scanf(const char *, ...) __LIKE(scanf, 1, 2);
int fscanf(FILE *, const char *, ...) __LIKE(scanf, 2, 3);
int sscanf(const char *, const char *, ...) __LIKE(scanf, 2, 3);
int vprintf(const char *, __builtin_va_list);
int vfprintf(FILE *, const char *, __builtin_va_list);
int vsprintf(char *, const char *, __builtin_va_list);
int vsnprintf(char *, size_t, const char *, __builtin_va_list);
int vscanf(const char *, __builtin_va_list);
int vfscanf(FILE *, const char *, __builtin_va_list);
int vsscanf(const char *, const char *, __builtin_va_list);

#ifdef __SHOW_POSIX
typedef int ssize_t;
typedef long off_t;
typedef __builtin_va_list va_list;

FILE *fdopen(int, const char *), *fmemopen(void *, size_t, const char *);
FILE *open_memstream(char **, size_t *);
int fileno(FILE *), fseeko(FILE *, off_t, int);
off_t ftello(FILE *);
void setlinebuf(FILE *), flockfile(FILE *), funlockfile(FILE *);
int ftrylockfile(FILE *);
int getc_unlocked(FILE *), getchar_unlocked(void), putc_unlocked(int, FILE *),
    putchar_unlocked(int);
ssize_t getline(char **, size_t *, FILE *), getdelim(char **, size_t *, int, FILE *);
int asprintf(char **, const char *, ...) __LIKE(printf, 2, 3);
int dprintf(int, const char *, ...) __LIKE(printf, 2, 3);
int vasprintf(char **, const char *, va_list), vdprintf(int, const char *, va_list);

typedef long long off64_t;
typedef ssize_t cookie_read_function_t(void *, char *, size_t);
typedef ssize_t cookie_write_function_t(void *, const char *, size_t);
typedef int cookie_seek_function_t(void *, off64_t *, int);
typedef int cookie_close_function_t(void *);

typedef struct {
  cookie_read_function_t *read;
  cookie_write_function_t *write;
  cookie_seek_function_t *seek;
  cookie_close_function_t *close;
} cookie_io_functions_t;

FILE *fopencookie(void *, const char *, cookie_io_functions_t);
#endif

#undef __LIKE
