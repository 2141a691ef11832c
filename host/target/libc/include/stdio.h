#pragma once

#include <stddef.h>

#define EOF (-1)
#define BUFSIZ 128
#define FILENAME_MAX 256
#define FOPEN_MAX 16
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

typedef struct __file FILE;
typedef long fpos_t;

extern FILE *const stdin, *const stdout, *const stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

FILE *fopen(const char *, const char *);
FILE *freopen(const char *, const char *, FILE *), *tmpfile(void);
int remove(const char *), rename(const char *, const char *);
int fclose(FILE *), fflush(FILE *), feof(FILE *), ferror(FILE *);
void clearerr(FILE *), rewind(FILE *), setbuf(FILE *, char *), perror(const char *);
int setvbuf(FILE *, char *, int, size_t);
int fseek(FILE *, long, int), fgetpos(FILE *, fpos_t *), fsetpos(FILE *, const fpos_t *);
long ftell(FILE *);
size_t fread(void *, size_t, size_t, FILE *), fwrite(const void *, size_t, size_t, FILE *);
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
#undef __LIKE
int vprintf(const char *, __builtin_va_list);
int vfprintf(FILE *, const char *, __builtin_va_list);
int vsprintf(char *, const char *, __builtin_va_list);
int vsnprintf(char *, size_t, const char *, __builtin_va_list);
int vscanf(const char *, __builtin_va_list);
int vfscanf(FILE *, const char *, __builtin_va_list);
int vsscanf(const char *, const char *, __builtin_va_list);
