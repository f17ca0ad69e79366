// Added by hardcase: runs the checker above in CMS's convention. It reorders the arguments before
// `main`, and turns the exit code into a score. What the checker says is kept from contestants.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int cms_out, cms_err, cms_said[2];

static void cms_finish(int status, void* unused) {
    static char said[65536];
    double share = -1;
    fflush(NULL);
    (void)unused;
    (void)!read(cms_said[0], said, sizeof said - 1);
    const char* points = NULL;
    for (const char* next = said; (next = strstr(next, "points ")); next++) points = next;
    if (IS_ICPC) {
        FILE* multiplier = fopen("score_multiplier.txt", "r");
        if (status == 42 || status == 43) share = status == 42;
        if (status == 42 && multiplier && fscanf(multiplier, "%lf", &share) != 1) share = -1;
        if (access("score.txt", F_OK) == 0) share = -1;
    } else if (status >= PERCENT_BASE && strstr(said, "partially correct (")) {
        share = (status - PERCENT_BASE) / 100.0;
    } else if (status == 0) {
        share = !strstr(said, "partially correct (");
    } else if (status == 7 && points) {
        share = atof(points + strlen("points ")) / WHOLE;
    } else if (status == 1 || status == 2 || status == 4 || status == 8 || status == PERCENT_BASE || ANY_EXIT) {
        share = 0;
    }
    if (!(share >= 0 && share <= 1)) {
        dprintf(cms_err, "the checker failed with %d: %s\n", status, said);
        _exit(1);
    }
    if (!TAKES_SHARES && share < 1) share = 0;
    dprintf(cms_out, "%.9f\n", share);
    dprintf(cms_err, "translate:%s\n", share == 1 ? "success" : share == 0 ? "wrong" : "partial");
    _exit(0);
}

__attribute__((constructor(101))) static void cms_start(int count, char** arguments) {
    static char here[] = "./";
    if (count < 4 || pipe(cms_said) != 0) _exit(1);
    char* output = arguments[3];
    if (IS_ICPC) {
        if (dup2(open(output, O_RDONLY), 0) != 0) _exit(1);
        arguments[3] = here;
    } else {
        arguments[3] = arguments[2];
        arguments[2] = output;
    }
    fcntl(cms_said[0], F_SETFL, O_NONBLOCK);
    fcntl(cms_said[1], F_SETFL, O_NONBLOCK);
    cms_out = dup(1);
    cms_err = dup(2);
    dup2(cms_said[1], 1);
    dup2(cms_said[1], 2);
    on_exit(cms_finish, NULL);
}
