// floor PROGRAM JOBS INPUT...: starts the program on each input, and does nothing else.
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int jobs = atoi(argv[2]), sink = open("/dev/null", O_WRONLY), failed = 0, status;
    char *args[] = {argv[1], NULL}, *env[] = {NULL};
    for (int i = 3; i < argc; i++) {
        if (i - 3 >= jobs && wait(&status) > 0) failed |= status;
        int input = open(argv[i], O_RDONLY);
        if (vfork() == 0) {
            dup2(input, 0);
            dup2(sink, 1);
            execve(args[0], args, env);
            _exit(1);
        }
        close(input);
    }
    while (wait(&status) > 0) failed |= status;
    return failed != 0;
}
