// Reads the name of a misbehaviour and commits it. Where it gets that far, it prints "ok".
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static char action[64], block[1 << 20];
static long amount;

static int is(const char *name) { return strcmp(action, name) == 0; }

static volatile char *reserve(long mebibytes) {
    return mmap(NULL, mebibytes << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
}

static void touch(long mebibytes) {
    volatile char *memory = reserve(mebibytes);
    for (long at = 0; at < mebibytes << 20; at += 4096) memory[at] = 1;
}

static void burn(long milliseconds) {
    while (clock() < milliseconds * (CLOCKS_PER_SEC / 1000))
        for (volatile int i = 0; i < 100000; i++) {}
}

static long recurse(long kibibytes) {
    volatile char frame[1024];
    frame[0] = 1;
    return kibibytes ? recurse(kibibytes - 1) + frame[0] : 0;
}

static void *hog(void *unused) {
    usleep(100000);
    touch(amount);
    sleep(60);
    return unused;
}

static void *answer(void *unused) {
    puts("ok");
    return unused;
}

int main(void) {
    pthread_t thread;
    if (scanf("%63s %ld", action, &amount) != 2) abort();
    memset(block, 'x', sizeof block);

    if (is("padded")) return printf("ok "), 0;
    if (is("sleep")) sleep(amount);
    if (is("burn")) burn(amount);
    if (is("recurse")) recurse(amount << 10);
    if (is("touch")) touch(amount);
    if (is("reserve")) reserve(amount)[0] = 1;
    if (is("share") || is("share-and-drop")) {
        char *shared = mmap(NULL, amount << 20, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
        for (char *part = shared; amount--; part += 1 << 20) {
            memset(part, 1, 1 << 20);
            if (is("share-and-drop")) madvise(part, 1 << 20, MADV_DONTNEED);
        }
    }
    if (is("print")) while (amount--) fwrite(block, 1, sizeof block, stdout);
    if (is("print-deaf")) for (signal(SIGXFSZ, SIG_IGN);;) fwrite(block, 1, sizeof block, stdout);
    if (is("debug")) while (amount--) fwrite(block, 1, sizeof block, stderr);
    if (is("map-input") && mmap(NULL, 4, PROT_READ, MAP_PRIVATE, 0, 0) == MAP_FAILED) abort();
    if (is("thread")) return pthread_create(&thread, NULL, answer, NULL) || pthread_join(thread, NULL);
    if (is("leave-thread")) pthread_create(&thread, NULL, hog, NULL), pthread_exit(NULL);
    if (is("litter") && (mkdir("left", 0300) || !fopen("left/behind", "w"))) abort();
    if (is("fill-scratch"))
        for (;; amount++) {
            sprintf(action, "%ld", amount);
            FILE *file = fopen(action, "w");
            fwrite(block, 1, sizeof block, file);
            fclose(file);
        }
    if (is("unwaited-children")) {
        signal(SIGCHLD, SIG_IGN);
        for (; amount--; wait(NULL))
            if (fork() == 0) burn(200), _exit(0);
    }
    if (is("children-touch")) {
        for (int child = 0; child < 4; child++)
            if (fork() == 0) touch(amount), sleep(60), _exit(0);
        wait(NULL);
    }
    if (is("children-share")) {
        touch(amount);
        for (int child = 0; child < 4; child++)
            if (fork() == 0) usleep(300000), _exit(0);
        while (wait(NULL) > 0) {}
    }

    puts("ok");
    fflush(stdout);
    if (is("then-loop")) burn(1000000);
    if (is("then-raise")) raise(amount);
    return is("then-exit") ? amount : 0;
}
