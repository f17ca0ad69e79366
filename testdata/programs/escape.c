// Reads an action and its target, tries it, and prints whether it worked.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static char action[64], target[4096], other[4200];

static int is(const char *name) { return strcmp(action, name) == 0; }

static int attempt(void) {
    int number = atoi(target), pair[2];
    struct sockaddr_in inet = {AF_INET, htons(number), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un local = {AF_UNIX};
    strncpy(local.sun_path, target, sizeof local.sun_path - 1);
    snprintf(other, sizeof other, "%s.moved", target);
    struct rlimit files = {100, 100};

    if (is("read")) return open(target, O_RDONLY) >= 0;
    if (is("list")) return opendir(target) != NULL;
    if (is("append")) return write(open(target, O_WRONLY | O_APPEND), "x", 1) == 1;
    if (is("create")) return creat(other, 0600) >= 0;
    if (is("empty")) return open(target, O_RDONLY | O_TRUNC) >= 0;
    if (is("truncate")) return truncate(target, 0) == 0;
    if (is("chmod")) return chmod(target, 0600) == 0;
    if (is("link")) return link(target, "here") == 0 || symlink(target, "here") == 0;
    if (is("rename")) return rename(target, other) == 0;
    if (is("remove")) return unlink(target) == 0;
    if (is("tcp")) return connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&inet, sizeof inet) == 0;
    if (is("udp")) return sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (void *)&inet, sizeof inet) == 1;
    if (is("unix")) return sendto(socket(AF_UNIX, SOCK_DGRAM, 0), "x", 1, 0, (void *)&local, sizeof local) == 1;
    if (is("unix-pair"))
        return !socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) && sendto(pair[0], "x", 1, 0, (void *)&local, sizeof local) == 1;
    if (is("kill")) return kill(number, SIGCONT) == 0;
    if (is("tgkill")) return syscall(SYS_tgkill, number, number, SIGCONT) == 0;
    if (is("sigqueue")) return sigqueue(number, SIGCONT, (union sigval){0}) == 0;
    if (is("own-file")) return fcntl(0, F_SETOWN, number) == 0;
    if (is("prlimit")) return prlimit(number, RLIMIT_NOFILE, &files, NULL) == 0;
    if (is("environment")) return getenv(target) != NULL;
    if (is("memfd")) return memfd_create("hidden", 0) >= 0;
    if (is("system")) return system("true") == 0;
    if (is("fork")) return fork() == 0 ? (_exit(0), 0) : wait(NULL) > 0;
    abort();
}

int main(void) {
    if (scanf("%63s %4095[^\n]", action, target) != 2) abort();
    puts(attempt() ? "worked" : "denied");
    return 0;
}
