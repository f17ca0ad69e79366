// Keeps a native program warm: preloaded, it forks before the program's own start for each order.
// src/run/server.rs has the protocol. Programs often have a `read` or `write` of their own, so
// these are called by number.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_ORDER = 4096 };

typedef int Start(void *, int, char **, void *, void *, void *, void *);

static char order[MAX_ORDER], *arguments[MAX_ORDER + 1];

static int open_in(int folder, const char *name, int flags) {
    int file = syscall(SYS_openat, folder, name, flags);
    if (file < 0) _exit(125);
    return file;
}

static void redirect(int stream, int folder, const char *name, int flags) {
    syscall(SYS_close, stream);
    open_in(folder, name, flags);
}

// Returns only in a child, with the length of its order.
static long serve(void) {
    int given = open_in(AT_FDCWD, getenv("HARDCASE_WARM"), O_PATH);
    int orders = open_in(given, "orders", O_RDONLY), replies = open_in(given, "replies", O_WRONLY);
    unsetenv("HARDCASE_WARM");
    unsetenv("LD_PRELOAD");
    struct rusage used = {0};
    for (int status = 0;;) {
        char reply[64];
        long seconds = used.ru_utime.tv_sec + used.ru_stime.tv_sec;
        long micros = 1000000 * seconds + used.ru_utime.tv_usec + used.ru_stime.tv_usec;
        syscall(SYS_write, replies, reply, sprintf(reply, "%d %ld %ld\n", status, micros, used.ru_maxrss));
        long length = syscall(SYS_read, orders, order, MAX_ORDER);
        pid_t child = length > 0 ? fork() : -1;
        if (child == 0) {
            redirect(0, given, "stdin", O_RDONLY);
            redirect(1, AT_FDCWD, ".stdout", O_WRONLY);
            redirect(2, AT_FDCWD, ".stderr", O_WRONLY);
            syscall(SYS_close, given), syscall(SYS_close, orders), syscall(SYS_close, replies);
            return length - 1;
        }
        if (child < 0 || syscall(SYS_wait4, child, &status, 0, &used) != child) _exit(125);
    }
}

int __libc_start_main(void *main, int count, char **words, void *init, void *fini, void *unload, void *stack) {
    Start *start = (Start *)dlsym(RTLD_NEXT, "__libc_start_main");
    long length = serve();
    if (length > 0) {
        arguments[0] = words[0], words = arguments, count = 1;
        for (char *at = order; at < order + length; at += strlen(at) + 1) words[count++] = at;
    }
    return start(main, count, words, init, fini, unload, stack);
}
