/*
 * The native methods of dev.ringmark.cpu.NativeCpu. It includes no header and links to no library, so one build serves
 * glibc and musl, and a cross compiler needs nothing else. Only JNI_OnLoad uses JNI.
 */

#define EXPORT __attribute__((visibility("default")))
#define CPU_BITS 12
#define CPU_MASK ((1u << CPU_BITS) - 1)

typedef unsigned long long u64;

/* From the JVM's own C library, which reads it from the thread's rseq area or the vDSO where it can. */
extern int sched_getcpu(void);

static u64 reading(u64 ticks, unsigned cpu) {
    return ticks << CPU_BITS | (cpu < CPU_MASK ? cpu : CPU_MASK);
}

#if defined(__x86_64__)

static u64 counter(void) {
    unsigned cpu = (unsigned) sched_getcpu();
    return reading(__builtin_ia32_rdtsc(), cpu);
}

/* Linux keeps the CPU's number in the low 12 bits of the register that rdtscp also reads. */
static u64 ordered_counter(void) {
    unsigned node_and_cpu;
    u64 ticks = __builtin_ia32_rdtscp(&node_and_cpu);
    return reading(ticks, node_and_cpu & CPU_MASK);
}

/* A hypervisor may hide the instruction, and a sandbox may number the CPUs in its own way. */
static int has_ordered_counter(void) {
    unsigned eax = 0x80000001, ebx, ecx = 0, edx;
    __asm__ volatile("cpuid" : "+a"(eax), "=b"(ebx), "+c"(ecx), "=d"(edx));
    /* The thread may move to another CPU between the two reads. */
    for (int attempt = 0; attempt < 3 && (edx >> 27 & 1); attempt++) {
        if ((ordered_counter() & CPU_MASK) == (unsigned) sched_getcpu()) {
            return 1;
        }
    }
    return 0;
}

#elif defined(__aarch64__)

/* Without the barrier the architecture lets a read happen arbitrarily early, so there is no unordered counter. */
static u64 counter(void) {
    unsigned cpu = (unsigned) sched_getcpu();
    u64 ticks;
    __asm__ volatile("isb\n\tmrs %0, cntvct_el0" : "=r"(ticks));
    return reading(ticks, cpu);
}

static u64 ordered_counter(void) {
    return counter();
}

static int has_ordered_counter(void) {
    return 1;
}

#else
#error "only x86-64 and AArch64 are supported"
#endif

static int java_number(void *env, void *type) {
    return sched_getcpu();
}

static u64 java_counter(void *env, void *type) {
    return counter();
}

static u64 java_ordered_counter(void *env, void *type) {
    return ordered_counter();
}

static unsigned char java_has_ordered_counter(void *env, void *type) {
    return has_ordered_counter();
}

/* From the JNI specification: a version, JNINativeMethod, and indexes in the function tables of JavaVM and JNIEnv. */
#define JNI_VERSION_1_8 0x10008
struct method {
    const char *name, *signature;
    void *function;
};
enum { GET_ENV = 6, FIND_CLASS = 6, REGISTER_NATIVES = 215 };

/* NativeLibrary writes the class's name over this, since a shaded jar gives the class another package. */
static char class_name[512] = "<the name of NativeCpu>";

EXPORT int JNI_OnLoad(void ***vm, void *reserved) {
    static const struct method methods[] = {
        {"number", "()I", java_number},
        {"counter", "()J", java_counter},
        {"orderedCounter", "()J", java_ordered_counter},
        {"hasOrderedCounter", "()Z", java_has_ordered_counter},
    };
    void ***env;
    int (*get_env)(void *, void ****, int) = (*vm)[GET_ENV];
    if (get_env(vm, &env, JNI_VERSION_1_8) != 0) {
        return -1;
    }
    void *(*find_class)(void *, const char *) = (*env)[FIND_CLASS];
    int (*register_natives)(void *, void *, const struct method *, int) = (*env)[REGISTER_NATIVES];
    void *type = find_class(env, class_name);
    return type && register_natives(env, type, methods, sizeof methods / sizeof *methods) == 0 ? JNI_VERSION_1_8 : -1;
}
