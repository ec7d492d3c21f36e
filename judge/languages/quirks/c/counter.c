// Linked into a C or C++ solution that is built with -fsanitize-coverage=trace-pc. It counts the
// basic blocks that are run, and writes the count to a file at exit. The C library is not built so,
// and its linear calls are the usual hidden cost, so the linker's --wrap sends those through here.
#include <fcntl.h>
#include <stddef.h>
#include <stdio.h>
#include <unistd.h>

#if __has_attribute(no_sanitize_coverage)
#define UNCOUNTED __attribute__((no_sanitize_coverage))
#elif defined(__clang__) && __clang_major__ >= 13
#define UNCOUNTED __attribute__((no_sanitize("coverage")))
#else
#error "this compiler would count the counter itself, without end"
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum { BYTES_A_BLOCK = 16 };  // about how many bytes are copied in the time of one block
static unsigned long long blocks;

UNCOUNTED void __sanitizer_cov_trace_pc(void) { blocks++; }

#define COUNTED(type, name, parameters, arguments, bytes) \
    type __real_##name parameters;                        \
    UNCOUNTED type __wrap_##name parameters {             \
        type result = __real_##name arguments;            \
        blocks += (bytes) / BYTES_A_BLOCK;                \
        return result;                                    \
    }

COUNTED(void *, memcpy, (void *to, const void *from, size_t n), (to, from, n), n)
COUNTED(void *, memmove, (void *to, const void *from, size_t n), (to, from, n), n)
COUNTED(void *, memset, (void *to, int byte, size_t n), (to, byte, n), n)
COUNTED(int, memcmp, (const void *a, const void *b, size_t n), (a, b, n), result ? 0 : n)
COUNTED(char *, memchr, (const char *in, int byte, size_t n), (in, byte, n), result ? result - in : n)
COUNTED(size_t, strlen, (const char *text), (text), result)

UNCOUNTED __attribute__((destructor(101))) static void report(void) {
    int file = open("judge-samples", O_WRONLY | O_CREAT | O_APPEND, 0600);
    dprintf(file, "%llu\n", blocks);
    close(file);
}

#ifdef __cplusplus
}
#endif
