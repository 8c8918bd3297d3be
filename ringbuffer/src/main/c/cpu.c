/*
 * The native methods of dev.ringmark.cpu.NativeCpu. It includes no header and links to no library, so one build serves
 * glibc and musl, and a cross compiler needs nothing else. Neither function uses its JNIEnv and jclass.
 */
#define EXPORT __attribute__((visibility("default")))

/* From the JVM's own C library, which reads it from the thread's rseq area or the vDSO where it can. */
extern int sched_getcpu(void);

EXPORT int Java_dev_ringmark_cpu_NativeCpu_number(void *env, void *type) {
    return sched_getcpu();
}

EXPORT long long Java_dev_ringmark_cpu_NativeCpu_counter(void *env, void *type) {
#if defined(__x86_64__)
    /* No fence, which would cost more than the rest of an event. HandOffCheck tests what that does to order. */
    return (long long) __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    long long ticks;
    /* Without the barrier the architecture lets a read happen arbitrarily early. */
    __asm__ volatile("isb\n\tmrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
#error "only x86-64 and AArch64 are supported"
#endif
}
