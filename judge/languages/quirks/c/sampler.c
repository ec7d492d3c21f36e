// Linked into a C or C++ solution. Every few milliseconds of CPU time it writes the call stack to a
// file, as a record of 32 addresses, so that the samples outlast a run that is killed.
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

enum { OWN_FRAMES = 2, DEPTH = 32 };  // the handler and the kernel's trampoline come first
static int samples;

static void sample(int number) {
    int saved = errno;
    void *frames[OWN_FRAMES + DEPTH] = {0};
    backtrace(frames, OWN_FRAMES + DEPTH);
    if (write(samples, frames + OWN_FRAMES, DEPTH * sizeof *frames) < 0) signal(number, SIG_IGN);
    errno = saved;
}

__attribute__((constructor(101))) static void start(void) {
    void *frame;
    backtrace(&frame, 1);  // the first call loads the unwinder, which a handler must not do
    samples = open("judge-samples", O_WRONLY | O_CREAT | O_APPEND, 0600);
    signal(SIGPROF, sample);
    struct itimerval every = {{0, 4000}, {0, 4000}};
    setitimer(ITIMER_PROF, &every, 0);
}
