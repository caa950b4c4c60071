// soak SECONDS TARGET FOLDER...
//
// Eight threads compile every .ll and .wl file under the folders once, which grows their buffers, and then at random
// for that long. It fails if a file ever gives other bytes than it first did, or if resident memory in the last quarter
// of that time is well above that in the first. For Linux.

#define _XOPEN_SOURCE 700

#include <ftw.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <wavelift.h>

enum { THREADS = 8, SAMPLES = 20, QUARTER = SAMPLES / 4 };
static const double ALLOWED_GROWTH = 1.10;

typedef struct {
    char *path, *text;
    size_t size;
    wavelift_output *first;
} Input;

static const char *target;
static Input *inputs;
static size_t input_count;
static wavelift_compiler *first_compiler;
static pthread_barrier_t warm;
static atomic_bool stop;
static atomic_ulong compiles, differences, next_seed;

static void require(bool condition, const char *what) {
    if (condition) return;
    perror(what);
    exit(1);
}

static wavelift_compiler *new_compiler(void) {
    wavelift_compiler *compiler = wavelift_compiler_new();
    wavelift_error *error = wavelift_compiler_set(compiler, "target", target);
    if (error) {
        fprintf(stderr, "error: %s\n", error->text);
        exit(2);
    }
    return compiler;
}

// Gives NULL after printing an error.
static wavelift_output *compile(wavelift_compiler *compiler, const Input *input) {
    wavelift_output *output;
    wavelift_error *error = wavelift_compile(compiler, input->path, input->text, input->size, &output);
    if (error) fprintf(stderr, "error: %s\n", error->text);
    wavelift_error_free(error);
    return output;
}

static int add_input(const char *path, const struct stat *status, int kind, struct FTW *place) {
    const char *extension = strrchr(path + place->base, '.');
    if (kind != FTW_F || !extension || (strcmp(extension, ".ll") && strcmp(extension, ".wl"))) return 0;

    Input input = {.path = strdup(path), .text = malloc(status->st_size + 1), .size = status->st_size};
    FILE *file = fopen(path, "rb");
    require(input.path && input.text && file && fread(input.text, 1, input.size, file) == input.size, path);
    fclose(file);
    input.first = compile(first_compiler, &input);
    if (!input.first) exit(1);

    inputs = realloc(inputs, (input_count + 1) * sizeof *inputs);
    require(inputs, path);
    inputs[input_count++] = input;
    return 0;
}

static void compare(wavelift_compiler *compiler, const Input *input) {
    wavelift_output *output = compile(compiler, input);
    size_t size = wavelift_output_size(input->first);
    if (wavelift_output_size(output) != size ||
        memcmp(wavelift_output_data(output), wavelift_output_data(input->first), size)) {
        fprintf(stderr, "error: %s gave other bytes\n", input->path);
        differences++;
    }
    wavelift_output_free(output);
    compiles++;
}

// Each thread takes the inputs in an order of its own, so that what one compile leaves behind would show.
static void *work(void *unused) {
    unsigned seed = (unsigned)++next_seed;
    wavelift_compiler *compiler = new_compiler();
    for (size_t index = 0; index < input_count; index++) compare(compiler, &inputs[index]);
    pthread_barrier_wait(&warm);
    while (!stop) compare(compiler, &inputs[rand_r(&seed) % input_count]);
    wavelift_compiler_free(compiler);
    return unused;
}

static double resident_mib(void) {
    long pages;
    FILE *file = fopen("/proc/self/statm", "r");
    require(file && fscanf(file, "%*d %ld", &pages) == 1, "/proc/self/statm");
    fclose(file);
    return (double)pages * sysconf(_SC_PAGESIZE) / (1 << 20);
}

int main(int argc, char **argv) {
    double seconds = argc > 3 ? atof(argv[1]) : 0;
    if (!(seconds > 0 && seconds < 1e9)) {
        fprintf(stderr, "usage: %s SECONDS TARGET FOLDER...\n", argv[0]);
        return 2;
    }
    target = argv[2];
    first_compiler = new_compiler();
    for (int arg = 3; arg < argc; arg++) require(!nftw(argv[arg], add_input, 16, 0), argv[arg]);
    wavelift_compiler_free(first_compiler);
    if (!input_count) {
        fprintf(stderr, "error: there is no .ll or .wl file in those folders\n");
        return 1;
    }

    pthread_t threads[THREADS];
    require(!pthread_barrier_init(&warm, NULL, THREADS + 1), "barrier");
    for (int index = 0; index < THREADS; index++) require(!pthread_create(&threads[index], NULL, work, NULL), "thread");
    pthread_barrier_wait(&warm);
    double step = seconds / SAMPLES, peaks[4] = {0};
    for (int sample = 0; sample < SAMPLES; sample++) {
        nanosleep(&(struct timespec){.tv_sec = (time_t)step, .tv_nsec = (long)((step - (time_t)step) * 1e9)}, NULL);
        double resident = resident_mib();
        if (resident > peaks[sample / QUARTER]) peaks[sample / QUARTER] = resident;
        printf("%7.1f s %10lu compiles %8.1f MiB\n", (sample + 1) * step, compiles, resident);
        fflush(stdout);
    }
    stop = true;
    for (int index = 0; index < THREADS; index++) pthread_join(threads[index], NULL);

    bool is_flat = peaks[3] <= ALLOWED_GROWTH * peaks[0];
    printf("%zu files, %lu compiles, %lu with other bytes\n", input_count, compiles, differences);
    printf("memory %s: %.1f MiB in the first quarter, %.1f in the last\n", is_flat ? "is flat" : "GROWS", peaks[0],
           peaks[3]);
    return differences || !is_flat;
}
