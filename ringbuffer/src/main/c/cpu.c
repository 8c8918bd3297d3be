/*
 * The native methods of dev.ringmark.cpu.NativeCpu. It includes no header and links to no library, so one build serves
 * glibc and musl, and a cross compiler needs nothing else. No function uses its JNIEnv and jclass.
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

EXPORT int Java_dev_ringmark_cpu_NativeCpu_number(void *env, void *type) {
    return sched_getcpu();
}

EXPORT u64 Java_dev_ringmark_cpu_NativeCpu_counter(void *env, void *type) {
    return counter();
}

EXPORT u64 Java_dev_ringmark_cpu_NativeCpu_orderedCounter(void *env, void *type) {
    return ordered_counter();
}

EXPORT unsigned char Java_dev_ringmark_cpu_NativeCpu_hasOrderedCounter(void *env, void *type) {
    return has_ordered_counter();
}
